#ifndef SHOAL_TESTS_PROTO_SUPPORT_H
#define SHOAL_TESTS_PROTO_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "proto/pack.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A string literal as text, with any zero bytes in it. */
#define BYTES(literal) ((struct text){(literal), sizeof(literal) - 1})

/* What msgpack-c makes of the bytes, which must be one whole value. It lasts until the next call,
 * and no longer than they do. */
const msgpack_object *decoded(struct text bytes);

static inline struct text bytes_of(const struct pack *pack)
{
    return (struct text){pack->data, pack->size};
}

static inline void assert_bytes_equal(struct text actual, struct text expected)
{
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.data, expected.data, expected.size);
}

#endif
