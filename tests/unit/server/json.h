/* Tests write their calls, and read the replies, as JSON. */
#ifndef SHOAL_TESTS_JSON_H
#define SHOAL_TESTS_JSON_H

#include <jansson.h>

#include "proto/pack.h"

/* Parses JSON that is written with single quotes. */
json_t *json_of(const char *quoted);

void pack_json(struct pack *pack, json_t *value);

/* The list of the values in `bytes`, as msgpack-c reads them. Bin becomes a string, and what JSON
 * lacks becomes null. */
json_t *json_of_msgpack(struct text bytes);

static inline struct text json_text(const json_t *string)
{
    return (struct text){json_string_value(string), json_string_length(string)};
}

static inline double json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

#endif
