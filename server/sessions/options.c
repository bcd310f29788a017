#include "sessions/options.h"

#include <float.h>
#include <math.h>

#include "base/words.h"
#include "engine/summary/summary.h"
#include "proto/limits.h"

enum type {
    TYPE_FLAG,
    TYPE_INTEGER,
    TYPE_NUMBER,
    TYPE_CHOICE,
    TYPE_TEXT,
    TYPE_NAME,
    TYPE_NAMES,
    TYPE_OTHER, /* checked where it is used, since it has to fit the points or the session */
};

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

static const struct spec {
    const char *name;
    enum type type;
    double min, max;
    const char *const *choices;
} specs[OPTION_COUNT] = {
    [OPTION_DIMS] = {"dims", TYPE_INTEGER, .min = 1, .max = LIMIT_DIMS},
    [OPTION_FIELDS] = {"fields", TYPE_NAMES, .min = 1, .max = LIMIT_DIMS},
    [OPTION_METHOD] = {"method", TYPE_CHOICE,
                       CHOICES([SUMMARY_KMEANS] = "kmeans", [SUMMARY_FACILITY] = "facility")},
    [OPTION_K] = {"k", TYPE_INTEGER, .min = 1, .max = LIMIT_K},
    [OPTION_CAPACITY] = {"capacity", TYPE_INTEGER, .min = SUMMARY_MIN_CAPACITY,
                         .max = LIMIT_CAPACITY},
    [OPTION_SEED] = {"seed", TYPE_INTEGER, .max = 0x1p64},
    [OPTION_FACILITY_COST] = {"facility_cost", TYPE_NUMBER, .min = 1e-100, .max = 1e100},
    [OPTION_WEIGHTS] = {"weights", .type = TYPE_OTHER},
    [OPTION_PRODUCER] = {"producer", .type = TYPE_NAME},
    [OPTION_SEQ] = {"seq", TYPE_INTEGER, .min = 1, .max = 0x1p64},
    [OPTION_ASSIGN] = {"assign", .type = TYPE_FLAG},
    [OPTION_MAX_AGE] = {"max_age", TYPE_NUMBER, .max = INFINITY},
    [OPTION_PACKED] = {"packed", .type = TYPE_FLAG},
    [OPTION_PROGRESS] = {"progress", .type = TYPE_FLAG},
    [OPTION_PREFIX] = {"prefix", .type = TYPE_TEXT},
    [OPTION_AFTER] = {"after", .type = TYPE_TEXT},
    [OPTION_LIMIT] = {"limit", TYPE_INTEGER, .min = 1, .max = 0x1p64},
};

_Static_assert(OPTION_COUNT <= 64, "a set of options is a uint64_t");

const char *option_name(enum option_id option)
{
    return specs[option].name;
}

const char *option_choice_name(enum option_id option, unsigned choice)
{
    return specs[option].choices[choice];
}

bool name_is_valid(struct text name)
{
    return name.size >= 1 && name.size <= LIMIT_NAME_BYTES && text_is_printable(name);
}

static bool is_name(const msgpack_object *value)
{
    struct text name;
    return value_text(value, &name) && name_is_valid(name);
}

static bool are_names(const struct spec *spec, const msgpack_object *value)
{
    msgpack_object_array list;
    if (!value_list(value, &list) || list.size < spec->min || list.size > spec->max)
        return false;
    for (uint32_t i = 0; i < list.size; i++)
        if (!is_name(&list.ptr[i]))
            return false;
    return true;
}

static int find_choice(const struct spec *spec, const msgpack_object *value)
{
    struct text text;
    for (int i = 0; spec->choices && value_text(value, &text) && spec->choices[i]; i++)
        if (text_is(text, spec->choices[i]))
            return i;
    return -1;
}

static bool is_within(const struct spec *spec, const msgpack_object *value)
{
    double number;
    return value_number(value, &number) && number >= spec->min && number <= spec->max;
}

static bool is_valid(const struct spec *spec, const msgpack_object *value)
{
    switch (spec->type) {
    case TYPE_FLAG:
        return value_bool(value, &(bool){0});
    case TYPE_INTEGER:
        return value_uint(value, &(uint64_t){0}) && is_within(spec, value);
    case TYPE_NUMBER:
        return is_within(spec, value);
    case TYPE_CHOICE:
        return find_choice(spec, value) >= 0;
    case TYPE_TEXT:
        return value_text(value, &(struct text){0});
    case TYPE_NAME:
        return is_name(value);
    case TYPE_NAMES:
        return are_names(spec, value);
    default:
        return true;
    }
}

static int refuse_value(const struct spec *spec, struct error *error)
{
    const char *name = spec->name;
    struct words choices = {""};
    switch (spec->type) {
    case TYPE_FLAG:
        return error_set(error, SHOAL_EINVALID, "%s must be true or false", name);
    case TYPE_INTEGER:
    case TYPE_NUMBER: {
        const char *kind = spec->type == TYPE_INTEGER ? "a whole number" : "a number";
        if (spec->max == 0x1p64 || spec->max > DBL_MAX)
            return error_set(error, SHOAL_EINVALID, "%s must be %s, at least %.15g", name, kind,
                             spec->min);
        return error_set(error, SHOAL_EINVALID, "%s must be %s from %.15g to %.15g", name, kind,
                         spec->min, spec->max);
    }
    case TYPE_CHOICE:
        for (const char *const *choice = spec->choices; *choice; choice++)
            words_add(&choices, *choice);
        return error_set(error, SHOAL_EINVALID, "%s must be one of: %s", name, choices.text);
    case TYPE_NAME:
        return error_set(error, SHOAL_EINVALID, "%s must be text of " NAME_RULE, name);
    case TYPE_NAMES:
        return error_set(error, SHOAL_EINVALID,
                         "%s must be a list of %.0f to %.0f names, each " NAME_RULE, name,
                         spec->min, spec->max);
    default:
        return error_set(error, SHOAL_EINVALID, "%s must be text", name);
    }
}

static int refuse_name(struct text name, uint64_t allowed, struct error *error)
{
    struct words known = {""};
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (allowed & OPTION_BIT(option))
            words_add(&known, specs[option].name);
    return error_set(error, SHOAL_EINVALID, "unknown option \"%.*s\"; this command takes %s",
                     TEXT_ARGS(name), allowed ? known.text : "none");
}

/* OPTION_COUNT if there is none. */
static enum option_id find_option(struct text name, uint64_t allowed)
{
    for (; allowed; allowed &= allowed - 1) {
        enum option_id option = (enum option_id)__builtin_ctzll(allowed);
        if (text_is(name, specs[option].name))
            return option;
    }
    return OPTION_COUNT;
}

int options_parse(const msgpack_object *map, uint64_t allowed, struct options *out,
                  struct error *error)
{
    out->given = 0;
    msgpack_object_map entries = {0};
    if (!value_is_nil(map) && !value_map(map, &entries))
        return error_set(error, SHOAL_EINVALID, "options must be a map, not %s", value_kind(map));
    for (uint32_t i = 0; i < entries.size; i++) {
        const msgpack_object *value = &entries.ptr[i].val;
        struct text name;
        if (!value_text(&entries.ptr[i].key, &name))
            return error_set(error, SHOAL_EINVALID, "an option's name must be text, not %s",
                             value_kind(&entries.ptr[i].key));
        enum option_id option = find_option(name, allowed);
        if (option == OPTION_COUNT)
            return refuse_name(name, allowed, error);
        if (value_is_nil(value))
            continue;
        if (!is_valid(&specs[option], value))
            return refuse_value(&specs[option], error);
        option_set(out, option, value);
    }
    return 0;
}

/* Recurses no deeper than a frame nests. */
static void pack_canonical(struct pack *pack, const msgpack_object *value, bool whole)
{
    uint64_t integer;
    double number;
    struct text text;
    msgpack_object_array list;
    if (whole && value_uint(value, &integer)) {
        pack_uint(pack, integer);
    } else if (value_number(value, &number)) {
        pack_double(pack, number);
    } else if (value_text(value, &text)) {
        pack_text(pack, text);
    } else if (value_list(value, &list)) {
        pack_list(pack, list.size);
        for (uint32_t i = 0; i < list.size; i++)
            pack_canonical(pack, &list.ptr[i], whole);
    } else {
        pack_object(pack, value);
    }
}

void options_pack(const struct options *options, struct pack *pack)
{
    struct pack_entries map = pack_entries(pack);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (option_get(options, option))
            pack_canonical(pack_key(&map, specs[option].name), options->values[option],
                           specs[option].type == TYPE_INTEGER);
}

bool option_flag(const struct options *options, enum option_id option)
{
    bool flag = false;
    value_bool(option_get(options, option), &flag);
    return flag;
}

uint64_t option_uint(const struct options *options, enum option_id option, uint64_t fallback)
{
    value_uint(option_get(options, option), &fallback);
    return fallback;
}

double option_number(const struct options *options, enum option_id option, double fallback)
{
    value_number(option_get(options, option), &fallback);
    return fallback;
}

struct text option_text(const struct options *options, enum option_id option)
{
    struct text text = {0};
    value_text(option_get(options, option), &text);
    return text;
}

unsigned option_choice(const struct options *options, enum option_id option, unsigned fallback)
{
    int choice = find_choice(&specs[option], option_get(options, option));
    return choice >= 0 ? (unsigned)choice : fallback;
}
