/* Arrays of numbers on the wire: plain lists, or packed as
 * {"type": "<f4", "shape": [n, d], "data": bin}. */
#ifndef SHOAL_PROTO_ARRAY_H
#define SHOAL_PROTO_ARRAY_H

#include "proto/error.h"
#include "proto/pack.h"
#include "proto/value.h"

enum array_type {
    ARRAY_F16,
    ARRAY_F32,
    ARRAY_F64,
    ARRAY_I32,
    ARRAY_I64,
};

/* A borrowed, little-endian, row-major array. `data` has no alignment. */
struct array {
    enum array_type type;
    unsigned rank; /* 1 or 2 */
    size_t rows;
    size_t columns; /* 1 at rank 1 */
    const void *data;
};

size_t array_item_size(enum array_type type);
/* Reads a NumPy type name, such as "<f4". */
bool array_type_parse(struct text name, enum array_type *out);

/* Whether `value` is meant as a packed array, be it a valid one or not. */
bool array_is_packed(const msgpack_object *value);
/* Errors: SHOAL_EINVALID. */
int array_parse(const msgpack_object *value, struct array *out, struct error *error);
/* Converts every item. */
void array_to_doubles(const struct array *array, double *out);

/* Writes all of a packed array but its items, whose bytes must follow; `data` is not read. */
void array_pack_head(struct pack *pack, const struct array *array);
/* Writes an array of ARRAY_F64 or ARRAY_I64, packed or as plain lists. */
void array_pack(struct pack *pack, const struct array *array, bool packed);

static inline void array_pack_doubles(struct pack *pack, const double *values, size_t n,
                                      bool packed)
{
    const struct array array = {ARRAY_F64, 1, n, 1, values};
    array_pack(pack, &array, packed);
}

#endif
