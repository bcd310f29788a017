#ifndef SHOAL_SESSIONS_FIELDS_H
#define SHOAL_SESSIONS_FIELDS_H

#include "proto/error.h"
#include "proto/value.h"

struct field {
    struct text name;
    uint32_t dim;
};

/* The names of a point's dimensions, borrowed from a decoded list. Zeroed, it has none. */
struct fields {
    uint32_t n;
    const msgpack_object *names;
    struct field *sorted;
};

/* `list` is a checked `fields` option, or NULL. Errors: SHOAL_EINVALID for a repeated name,
 * SHOAL_EBUSY. fields_fini is owed either way. */
int fields_init(struct fields *fields, const msgpack_object *list, struct error *error);
void fields_fini(struct fields *fields);

/* The dimension of that name, or -1. */
int fields_find(const struct fields *fields, struct text name);

/* What messages call a dimension: its name or, without names, its number from 0. */
struct field_label {
    char text[208];
};

struct field_label fields_label(const struct fields *fields, uint32_t dim);

/* Fills `out` with the map's keys in byte order, each with its position for `dim`. A key that is
 * not text counts as empty. */
void fields_sort_keys(msgpack_object_map map, struct field *out);

/* For qsort and bsearch: the byte order of the names. */
int field_compare(const void *left, const void *right);

#endif
