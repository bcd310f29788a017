#include "sessions/settings.h"

#include <stdlib.h>

#include "base/failure.h"
#include "proto/limits.h"
#include "sessions/names.h"

#define MIN_DEFAULT_CAPACITY 512
#define CAPACITY_PER_CENTER 30
#define DEFAULT_FACILITY_CAPACITY 4096
#define PHASED_AUTOMATIC_K 16 /* what phases are sized for, where k is not given */

#define FACILITY_OPTIONS (OPT(FACILITY_COST) | OPT(SITES) | OPT(SITE_COSTS))
#define PHASED_OPTIONS (OPT(CONSTANTS) | OPT(BETA) | OPT(GAMMA))
#define SOLVER_OPTIONS (OPT(K) | OPT(OBJECTIVE) | OPT(HALF_LIFE) | OPT(PIN_AFTER))
#define REMOVABLE_OPTIONS (OPT(RANGES) | OPT(HALF_LIFE) | OPT(PIN_AFTER) | OPT(EXPIRE) | OPT(NAMES))

static const uint64_t foreign_options[] = {
    [SUMMARY_KMEANS] = FACILITY_OPTIONS | PHASED_OPTIONS,
    [SUMMARY_FACILITY] = SOLVER_OPTIONS | PHASED_OPTIONS,
    [SUMMARY_PHASED] = FACILITY_OPTIONS,
    [SUMMARY_CORESET] = FACILITY_OPTIONS | PHASED_OPTIONS,
};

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
    set_default(draft, option, value_of_text(text_of(option_choice_name(option, choice))));
}

static void fill_defaults(struct draft *draft)
{
    const struct options *options = &draft->options;
    msgpack_object_array fields;
    size_t site_dims = sites_width(option_get(options, OPTION_SITES));
    if (value_list(option_get(options, OPTION_FIELDS), &fields))
        default_uint(draft, OPTION_DIMS, fields.size);
    if (site_dims > 0)
        default_uint(draft, OPTION_DIMS, site_dims);
    default_choice(draft, OPTION_METHOD, SUMMARY_KMEANS);
    default_uint(draft, OPTION_SEED, 0);
    default_choice(draft, OPTION_SCALE, SCALING_NONE);
    default_choice(draft, OPTION_KEEP, KEEP_SUMMARY);
    if (option_choice(options, OPTION_METHOD, 0) == SUMMARY_FACILITY) {
        default_uint(draft, OPTION_CAPACITY, DEFAULT_FACILITY_CAPACITY);
        return;
    }
    default_choice(draft, OPTION_OBJECTIVE, OBJECTIVE_MEANS);
    default_choice(draft, OPTION_K, 0);
    uint64_t capacity = CAPACITY_PER_CENTER * option_uint(options, OPTION_K, 0);
    default_uint(draft, OPTION_CAPACITY,
                 capacity > MIN_DEFAULT_CAPACITY ? capacity : MIN_DEFAULT_CAPACITY);
}

static int check_method(const struct settings *settings, struct error *error)
{
    const struct summary_options *summary = &settings->summary;
    const char *method = option_choice_name(OPTION_METHOD, summary->method);
    uint64_t given = settings->options.given;
    uint64_t foreign = given & foreign_options[summary->method];
    if (foreign)
        return error_set(error, SHOAL_EINVALID, "%s does not apply to the method \"%s\"",
                         option_name((enum option_id)__builtin_ctzll(foreign)), method);
    if (summary->objective == OBJECTIVE_CENTER && summary->method != SUMMARY_KMEANS)
        return error_set(error, SHOAL_EINVALID,
                         "the method \"%s\" draws at random, so it cannot bound the largest "
                         "distance; use the objective \"center\" with the default method",
                         method);
    if (!settings_are_facility(settings))
        return 0;
    if (!(given & FACILITY_OPTIONS))
        return error_set(error, SHOAL_EINVALID,
                         "the method \"facility\" needs facility_cost, the summed distance that "
                         "is worth opening one more facility; or sites and site_costs");
    if (summary->scaling == SCALING_STANDARD)
        return error_set(error, SHOAL_EINVALID,
                         "a facility session decides for good, so its scale cannot be learned; "
                         "give divisors");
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

static void read_numbers(struct settings *settings)
{
    const struct options *options = &settings->options;
    settings->k = (uint32_t)option_uint(options, OPTION_K, 0);
    settings->keeps_points = option_choice(options, OPTION_KEEP, KEEP_SUMMARY) == KEEP_POINTS;
    settings->summary = (struct summary_options){
        .method = option_choice(options, OPTION_METHOD, SUMMARY_KMEANS),
        .objective = option_choice(options, OPTION_OBJECTIVE, OBJECTIVE_MEANS),
        .dims = (uint32_t)option_uint(options, OPTION_DIMS, 0),
        .capacity = (uint32_t)option_uint(options, OPTION_CAPACITY, MIN_DEFAULT_CAPACITY),
        .seed = option_uint(options, OPTION_SEED, 0),
        .scaling = option_choice(options, OPTION_SCALE,
                                 option_get(options, OPTION_SCALE) ? SCALING_GIVEN : SCALING_NONE),
        .half_life = option_number(options, OPTION_HALF_LIFE, 0),
        .facility_cost = option_number(options, OPTION_FACILITY_COST, 0),
        .k = settings->k ? settings->k : PHASED_AUTOMATIC_K,
        .proof = option_choice(options, OPTION_CONSTANTS, CONSTANTS_PRACTICAL) == CONSTANTS_PROOF,
        .beta = option_number(options, OPTION_BETA, 0),
        .gamma = option_number(options, OPTION_GAMMA, 0),
    };
}

static int decode(struct settings *settings, struct text encoded, struct error *error)
{
    struct options *options = &settings->options;
    struct summary_options *summary = &settings->summary;
    struct columns *columns = &settings->columns;
    if (document_init(&settings->document, encoded, error) < 0 ||
        options_parse(&settings->document.root, SESSION_OPTIONS, options, error) < 0)
        return error->code;
    read_numbers(settings);
    if (fields_init(&settings->fields, option_get(options, OPTION_FIELDS), error) < 0 ||
        check_method(settings, error) < 0 || check_size(settings, error) < 0 ||
        columns_init(columns, options, summary->dims, &settings->fields, error) < 0)
        return error->code;
    summary->divisors = columns->divisors;
    summary->n_sites = columns->n_sites;
    summary->sites = columns->sites;
    summary->site_costs = columns->site_costs;
    return 0;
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

static int lay_over(struct draft *draft, const struct options *changes, msgpack_zone *zone,
                    struct error *error)
{
    struct options *options = &draft->options;
    const msgpack_object *old_names = option_get(options, OPTION_NAMES);
    const msgpack_object *new_names = option_get(changes, OPTION_NAMES);
    options->given &= ~(changes->nil & REMOVABLE_OPTIONS);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (changes->given & SESSION_OPTIONS & OPTION_BIT(option))
            option_set(options, option, changes->values[option]);
    if (!new_names)
        return 0;
    option_set(options, OPTION_NAMES, &draft->defaults[OPTION_NAMES]);
    return names_update(old_names, new_names, zone, &draft->defaults[OPTION_NAMES], error);
}

int settings_derive(const struct options *base, const struct options *changes,
                    struct settings **out, struct error *error)
{
    struct draft draft = {.options = base ? *base : (struct options){0}};
    struct pack pack = {0};
    msgpack_zone *zone = msgpack_zone_new(1024);
    int status = zone ? lay_over(&draft, changes, zone, error) : error_no_memory(error);
    if (status == 0) {
        fill_defaults(&draft);
        options_pack(&draft.options, &pack);
        status = pack.failed ? error_no_memory(error)
                             : settings_decode((struct text){pack.data, pack.size}, out, error);
    }
    pack_fini(&pack);
    msgpack_zone_free(zone);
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
    columns_fini(&settings->columns);
    document_fini(&settings->document);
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
