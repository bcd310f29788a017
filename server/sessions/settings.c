#include "sessions/settings.h"

#include <stdlib.h>

#include "base/failure.h"
#include "proto/frame.h"

#define DEFAULT_K 8
#define MIN_DEFAULT_CAPACITY 512
#define CAPACITY_PER_CENTER 30
#define DEFAULT_FACILITY_CAPACITY 4096

#define FACILITY_OPTIONS OPT(FACILITY_COST)
#define SOLVER_OPTIONS OPT(K)

/* Options with room for values of their own. */
struct draft {
    struct options options;
    msgpack_object defaults[OPTION_COUNT];
};

static void set_default(struct draft *draft, enum option_id option, msgpack_object value)
{
    if (option_get(&draft->options, option))
        return;
    draft->defaults[option] = value;
    option_set(&draft->options, option, &draft->defaults[option]);
}

static void default_uint(struct draft *draft, enum option_id option, uint64_t value)
{
    set_default(draft, option, (msgpack_object){MSGPACK_OBJECT_POSITIVE_INTEGER, {.u64 = value}});
}

static void default_choice(struct draft *draft, enum option_id option, unsigned choice)
{
    const char *name = option_choice_name(option, choice);
    set_default(draft, option,
                (msgpack_object){MSGPACK_OBJECT_STR, {.str = {(uint32_t)strlen(name), name}}});
}

static void fill_defaults(struct draft *draft)
{
    const struct options *options = &draft->options;
    msgpack_object_array fields;
    if (value_list(option_get(options, OPTION_FIELDS), &fields))
        default_uint(draft, OPTION_DIMS, fields.size);
    default_choice(draft, OPTION_METHOD, SUMMARY_KMEANS);
    default_uint(draft, OPTION_SEED, 0);
    if (option_choice(options, OPTION_METHOD, 0) == SUMMARY_FACILITY) {
        default_uint(draft, OPTION_CAPACITY, DEFAULT_FACILITY_CAPACITY);
        return;
    }
    default_uint(draft, OPTION_K, DEFAULT_K);
    uint64_t capacity = CAPACITY_PER_CENTER * option_uint(options, OPTION_K, 0);
    default_uint(draft, OPTION_CAPACITY,
                 capacity > MIN_DEFAULT_CAPACITY ? capacity : MIN_DEFAULT_CAPACITY);
}

static int check_method(const struct settings *settings, struct error *error)
{
    bool facility = settings_are_facility(settings);
    uint64_t foreign = settings->options.given & (facility ? SOLVER_OPTIONS : FACILITY_OPTIONS);
    if (foreign)
        return error_set(error, SHOAL_EINVALID, "%s does not apply to the method \"%s\"",
                         option_name((enum option_id)__builtin_ctzll(foreign)),
                         option_choice_name(OPTION_METHOD, settings->summary.method));
    if (facility && !(settings->options.given & FACILITY_OPTIONS))
        return error_set(error, SHOAL_EINVALID,
                         "the method \"facility\" needs facility_cost: the summed distance that "
                         "is worth opening one more facility");
    return 0;
}

static int check_size(const struct settings *settings, struct error *error)
{
    const struct summary_options *summary = &settings->summary;
    if (settings->fields.n && settings->fields.n != summary->dims)
        return error_set(error, SHOAL_EINVALID, "dims is %u, but fields has %u names",
                         summary->dims, settings->fields.n);
    if ((uint64_t)summary->capacity * summary->dims > LIMIT_SUMMARY_VALUES)
        return error_set(error, SHOAL_ETOO_LARGE,
                         "a capacity of %u is too large for %u dimensions; the most is %u",
                         summary->capacity, summary->dims, LIMIT_SUMMARY_VALUES / summary->dims);
    return 0;
}

static int read_values(struct settings *settings, struct error *error)
{
    const struct options *options = &settings->options;
    settings->k = (uint32_t)option_uint(options, OPTION_K, 0);
    settings->summary = (struct summary_options){
        .method = option_choice(options, OPTION_METHOD, SUMMARY_KMEANS),
        .dims = (uint32_t)option_uint(options, OPTION_DIMS, 0),
        .capacity = (uint32_t)option_uint(options, OPTION_CAPACITY, MIN_DEFAULT_CAPACITY),
        .seed = option_uint(options, OPTION_SEED, 0),
        .facility_cost = option_number(options, OPTION_FACILITY_COST, 0),
    };
    int status = fields_init(&settings->fields, option_get(options, OPTION_FIELDS), error);
    if (status == 0)
        status = check_method(settings, error);
    return status < 0 ? status : check_size(settings, error);
}

static int decode(struct settings *settings, struct text encoded, struct error *error)
{
    struct frame_scanner scanner = {0};
    if (frame_scan(&scanner, FRAME_REQUEST_LIMITS, encoded.data, encoded.size) != FRAME_COMPLETE)
        return error_set(error, SHOAL_EINVALID, "the options are malformed or too large");
    pack_raw(&settings->encoded, encoded.data, scanner.size);
    settings->zone = msgpack_zone_new(scanner.values * sizeof(msgpack_object) + 64);
    msgpack_object map;
    if (settings->encoded.failed || !settings->zone ||
        msgpack_unpack(settings->encoded.data, scanner.size, NULL, settings->zone, &map) !=
            MSGPACK_UNPACK_SUCCESS)
        return error_no_memory(error);
    int status = options_parse(&map, SESSION_OPTIONS, &settings->options, error);
    return status < 0 ? status : read_values(settings, error);
}

int settings_decode(struct text encoded, struct settings **out, struct error *error)
{
    struct settings *settings = calloc(1, sizeof *settings);
    if (!settings)
        return error_no_memory(error);
    settings->references = 1;
    int status = decode(settings, encoded, error);
    if (status < 0)
        settings_release(settings);
    else
        *out = settings;
    return status;
}

int settings_derive(const struct settings *base, const struct options *changes,
                    struct settings **out, struct error *error)
{
    struct draft draft = {.options = base ? base->options : (struct options){0}};
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (changes->given & SESSION_OPTIONS & OPTION_BIT(option))
            option_set(&draft.options, option, changes->values[option]);
    fill_defaults(&draft);

    struct pack pack = {0};
    options_pack(&draft.options, &pack);
    int status = pack.failed ? error_no_memory(error)
                             : settings_decode((struct text){pack.data, pack.size}, out, error);
    pack_fini(&pack);
    return status;
}

struct settings *settings_retain(struct settings *settings)
{
    if (settings)
        settings->references++;
    return settings;
}

void settings_release(struct settings *settings)
{
    if (!settings || --settings->references > 0)
        return;
    fields_fini(&settings->fields);
    msgpack_zone_free(settings->zone);
    pack_fini(&settings->encoded);
    free(settings);
}

enum option_id settings_difference(const struct settings *a, const struct settings *b,
                                   uint64_t among)
{
    enum option_id option = 0;
    for (; option < OPTION_COUNT; option++) {
        const msgpack_object *left = option_get(&a->options, option);
        const msgpack_object *right = option_get(&b->options, option);
        if ((among & OPTION_BIT(option)) &&
            (left && right ? !msgpack_object_equal(*left, *right) : left != right))
            break;
    }
    return option;
}

void settings_pack_fields(const struct settings *settings, struct pack *pack)
{
    const msgpack_object *fields = option_get(&settings->options, OPTION_FIELDS);
    if (fields)
        pack_object(pack, fields);
    else
        pack_nil(pack);
}

void settings_pack_shape(const struct settings *settings, struct pack_entries *map)
{
    if (settings->summary.dims)
        pack_uint(pack_key(map, "dims"), settings->summary.dims);
    else
        pack_nil(pack_key(map, "dims"));
    settings_pack_fields(settings, pack_key(map, "fields"));
}
