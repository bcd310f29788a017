#include "sessions/options.h"

#include <float.h>
#include <stdlib.h>

#include "base/words.h"
#include "proto/array.h"
#include "proto/limits.h"
#include "sessions/fields.h"

const char *option_name(enum option_id option)
{
    return option_specs[option].name;
}

const char *option_choice_name(enum option_id option, unsigned choice)
{
    return option_specs[option].choices[choice];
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

static bool are_names(const struct option_spec *spec, const msgpack_object *value)
{
    msgpack_object_array list;
    if (!value_list(value, &list) || list.size < spec->min || list.size > spec->max)
        return false;
    for (uint32_t i = 0; i < list.size; i++)
        if (!is_name(&list.ptr[i]))
            return false;
    return true;
}

static int find_choice(const struct option_spec *spec, const msgpack_object *value)
{
    struct text text;
    for (int i = 0; spec->choices && value_text(value, &text) && spec->choices[i]; i++)
        if (text_is(text, spec->choices[i]))
            return i;
    return -1;
}

static bool is_within(const struct option_spec *spec, const msgpack_object *value)
{
    double number;
    return value_number(value, &number) && number >= spec->min && number <= spec->max;
}

static bool is_valid(const struct option_spec *spec, const msgpack_object *value)
{
    if (find_choice(spec, value) >= 0)
        return true;
    switch (spec->type) {
    case OPTION_TYPE_FLAG:
        return value_bool(value, &(bool){0});
    case OPTION_TYPE_INTEGER:
        return value_uint(value, &(uint64_t){0}) && is_within(spec, value);
    case OPTION_TYPE_NUMBER:
    case OPTION_TYPE_SECONDS:
        return is_within(spec, value);
    case OPTION_TYPE_CHOICE:
        return false;
    case OPTION_TYPE_TEXT:
        return value_text(value, &(struct text){0});
    case OPTION_TYPE_NAME:
        return is_name(value);
    case OPTION_TYPE_NAMES:
        return are_names(spec, value);
    default:
        return true;
    }
}

static int refuse_number(const struct option_spec *spec, const char *words, struct error *error)
{
    const char *kind = spec->type == OPTION_TYPE_INTEGER   ? "a whole number"
                       : spec->type == OPTION_TYPE_SECONDS ? "a number of seconds"
                                                           : "a number";
    if (spec->max == OPTION_UNBOUNDED || spec->max > DBL_MAX)
        return error_set(error, SHOAL_EINVALID, "%s must be %s, at least %.15g", spec->name, kind,
                         spec->min);
    return error_set(error, SHOAL_EINVALID, "%s must be %s from %.15g to %.15g%s%s", spec->name,
                     kind, spec->min, spec->max, *words ? ", or " : "", words);
}

static int refuse_value(const struct option_spec *spec, struct error *error)
{
    const char *name = spec->name;
    struct words choices = {""};
    for (const char *const *choice = spec->choices; choice && *choice; choice++)
        words_add(&choices, *choice);
    switch (spec->type) {
    case OPTION_TYPE_FLAG:
        return error_set(error, SHOAL_EINVALID, "%s must be true or false", name);
    case OPTION_TYPE_CHOICE:
        return error_set(error, SHOAL_EINVALID, "%s must be one of: %s", name, choices.text);
    case OPTION_TYPE_TEXT:
        return error_set(error, SHOAL_EINVALID, "%s must be text", name);
    case OPTION_TYPE_NAME:
        return error_set(error, SHOAL_EINVALID, "%s must be text of " NAME_RULE, name);
    case OPTION_TYPE_NAMES:
        return error_set(error, SHOAL_EINVALID,
                         "%s must be a list of %.0f to %.0f names, each " NAME_RULE, name,
                         spec->min, spec->max);
    default:
        return refuse_number(spec, choices.text, error);
    }
}

int option_find(struct text name, uint64_t allowed, enum option_id *out, struct error *error)
{
    for (uint64_t left = allowed; left; left &= left - 1) {
        *out = (enum option_id)__builtin_ctzll(left);
        if (text_is(name, option_name(*out)))
            return 0;
    }
    struct words known = {""};
    for (uint64_t left = allowed; left; left &= left - 1)
        words_add(&known, option_name((enum option_id)__builtin_ctzll(left)));
    return error_set(error, SHOAL_EINVALID, "unknown option \"%.*s\"; the options here are: %s",
                     TEXT_ARGS(name), allowed ? known.text : "none");
}

int options_parse(const msgpack_object *map, uint64_t allowed, struct options *out,
                  struct error *error)
{
    out->given = out->nil = 0;
    msgpack_object_map entries = {0};
    if (!value_is_nil(map) && !value_map(map, &entries))
        return error_set(error, SHOAL_EINVALID, "options must be a map, not %s", value_kind(map));
    for (uint32_t i = 0; i < entries.size; i++) {
        const msgpack_object *value = &entries.ptr[i].val;
        struct text name;
        if (!value_text(&entries.ptr[i].key, &name))
            return error_set(error, SHOAL_EINVALID, "an option's name must be text, not %s",
                             value_kind(&entries.ptr[i].key));
        enum option_id option;
        if (option_find(name, allowed, &option, error) < 0)
            return error->code;
        if (value_is_nil(value))
            out->nil |= OPTION_BIT(option);
        else if (is_valid(&option_specs[option], value))
            option_set(out, option, value);
        else
            return refuse_value(&option_specs[option], error);
    }
    return 0;
}

static void pack_canonical(struct pack *pack, const msgpack_object *value, bool whole);

/* In the order of the keys. One that is not text becomes empty, for the option's reader to refuse.
 */
static void pack_sorted(struct pack *pack, msgpack_object_map map, bool whole)
{
    struct field *keys = calloc(map.size + 1, sizeof *keys);
    pack->failed |= !keys;
    if (!keys)
        return;
    fields_sort_keys(map, keys);
    pack_map(pack, map.size);
    for (uint32_t i = 0; i < map.size; i++) {
        pack_text(pack, keys[i].name);
        pack_canonical(pack, &map.ptr[keys[i].dim].val, whole);
    }
    free(keys);
}

/* Plain lists, like every array that `describe` shows. */
static void pack_unpacked(struct pack *pack, struct array array)
{
    double *values = calloc(array.rows * array.columns + 1, sizeof *values);
    pack->failed |= !values;
    if (!values)
        return;
    array_to_doubles(&array, values);
    array.type = ARRAY_F64;
    array.data = values;
    array_pack(pack, &array, false);
    free(values);
}

/* Recurses no deeper than a frame nests. */
static void pack_canonical(struct pack *pack, const msgpack_object *value, bool whole)
{
    uint64_t integer;
    double number;
    struct text text;
    struct array array;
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
    } else if (value->type != MSGPACK_OBJECT_MAP) {
        pack_object(pack, value);
    } else if (array_parse(value, &array, &(struct error){0}) == 0 && array.columns > 0) {
        pack_unpacked(pack, array);
    } else {
        pack_sorted(pack, value->via.map, whole);
    }
}

void options_pack(const struct options *options, struct pack *pack)
{
    struct pack_entries map = pack_entries(pack);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (option_get(options, option))
            pack_canonical(pack_key(&map, option_specs[option].name), options->values[option],
                           option_specs[option].type == OPTION_TYPE_INTEGER);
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
    int choice = find_choice(&option_specs[option], option_get(options, option));
    return choice >= 0 ? (unsigned)choice : fallback;
}
