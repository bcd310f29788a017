#include "proto/value.h"

#include <math.h>

static bool has_type(const msgpack_object *value, msgpack_object_type type)
{
    return value && value->type == type;
}

bool value_bool(const msgpack_object *value, bool *out)
{
    if (!has_type(value, MSGPACK_OBJECT_BOOLEAN))
        return false;
    *out = value->via.boolean;
    return true;
}

bool value_uint(const msgpack_object *value, uint64_t *out)
{
    if (has_type(value, MSGPACK_OBJECT_POSITIVE_INTEGER)) {
        *out = value->via.u64;
        return true;
    }
    double number;
    if (!value_number(value, &number) || !(number >= 0 && number < 0x1p64) ||
        number != floor(number))
        return false;
    *out = (uint64_t)number;
    return true;
}

bool value_text(const msgpack_object *value, struct text *out)
{
    if (has_type(value, MSGPACK_OBJECT_STR))
        *out = (struct text){value->via.str.ptr, value->via.str.size};
    else if (has_type(value, MSGPACK_OBJECT_BIN))
        *out = (struct text){value->via.bin.ptr, value->via.bin.size};
    else
        return false;
    return true;
}

bool value_list(const msgpack_object *value, msgpack_object_array *out)
{
    if (!has_type(value, MSGPACK_OBJECT_ARRAY))
        return false;
    *out = value->via.array;
    return true;
}

bool value_map(const msgpack_object *value, msgpack_object_map *out)
{
    if (has_type(value, MSGPACK_OBJECT_MAP))
        *out = value->via.map;
    else if (has_type(value, MSGPACK_OBJECT_ARRAY) && value->via.array.size == 0)
        *out = (msgpack_object_map){0};
    else
        return false;
    return true;
}

const msgpack_object *value_get(const msgpack_object *map, const char *key)
{
    msgpack_object_map entries = {0};
    value_map(map, &entries);
    for (uint32_t i = 0; i < entries.size; i++) {
        struct text name;
        if (value_text(&entries.ptr[i].key, &name) && text_is(name, key))
            return &entries.ptr[i].val;
    }
    return NULL;
}

const char *value_kind(const msgpack_object *value)
{
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_NIL:
        return "nil";
    case MSGPACK_OBJECT_BOOLEAN:
        return "a boolean";
    case MSGPACK_OBJECT_STR:
    case MSGPACK_OBJECT_BIN:
        return "text";
    case MSGPACK_OBJECT_ARRAY:
        return "a list";
    case MSGPACK_OBJECT_MAP:
        return "a map";
    case MSGPACK_OBJECT_EXT:
        return "an extension value";
    default:
        return "a number";
    }
}
