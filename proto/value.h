/* Typed access to decoded MessagePack values, with the protocol's tolerance for stock clients: str
 * and bin are interchangeable, as are 3 and 3.0, and [] counts as an empty map.
 *
 * Every function accepts NULL for the value. One that returns bool says whether the value has the
 * wanted type, and leaves *out alone if not. */
#ifndef SHOAL_PROTO_VALUE_H
#define SHOAL_PROTO_VALUE_H

#include <msgpack.h>
#include <stdbool.h>
#include <stdint.h>

#include "proto/text.h"

static inline bool value_is_nil(const msgpack_object *value)
{
    return !value || value->type == MSGPACK_OBJECT_NIL;
}

static inline bool value_number(const msgpack_object *value, double *out)
{
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        *out = value->via.f64;
        return true;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        *out = (double)value->via.u64;
        return true;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        *out = (double)value->via.i64;
        return true;
    default:
        return false;
    }
}

bool value_bool(const msgpack_object *value, bool *out);
bool value_uint(const msgpack_object *value, uint64_t *out);
bool value_text(const msgpack_object *value, struct text *out);
bool value_list(const msgpack_object *value, msgpack_object_array *out);
bool value_map(const msgpack_object *value, msgpack_object_map *out);

/* A str that borrows `text`. */
static inline msgpack_object value_of_text(struct text text)
{
    return (msgpack_object){MSGPACK_OBJECT_STR, {.str = {(uint32_t)text.size, text.data}}};
}

/* The value under `key`; NULL if there is none, or if `map` is no map. */
const msgpack_object *value_get(const msgpack_object *map, const char *key);

/* The type in words, for messages: "a list", "text". */
const char *value_kind(const msgpack_object *value);

#endif
