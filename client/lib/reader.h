/* Copies the parts of a decoded result into a zone, as the public types. A part of the wrong form
 * sets the error and reads as zero, so that a caller checks once, at the end. */
#ifndef SHOAL_CLIENT_READER_H
#define SHOAL_CLIENT_READER_H

#include "proto/error.h"
#include "proto/value.h"
#include "shoal/shoal.h"

struct reader {
    const msgpack_object *result;
    msgpack_zone *zone;
    struct error *error;
};

/* Zeroed; NULL on failure. */
void *reader_allocate(struct reader reader, size_t n, size_t size);
/* Records that the part `key` is malformed, unless `ok`. Returns `ok`. */
bool reader_expect(struct reader reader, const char *key, bool ok);

/* A part that is absent or nil reads as zero. A NULL key stands for the whole result. */
bool reader_has(struct reader reader, const char *key);
bool read_bool(struct reader reader, const char *key);
uint64_t read_uint(struct reader reader, const char *key);
double read_double(struct reader reader, const char *key);
const char *read_text(struct reader reader, const char *key);
msgpack_object_array read_list(struct reader reader, const char *key);
struct shoal_names read_names(struct reader reader, const char *key);
struct shoal_cluster_names read_cluster_names(struct reader reader, const char *key);
struct shoal_value read_value(struct reader reader, const char *key);

/* Arrays, packed or plain, which must be there; the last two with `n` items. */
size_t read_size(struct reader reader, const char *key);
const double *read_matrix(struct reader reader, const char *key, size_t *rows, size_t *columns);
const double *read_doubles(struct reader reader, const char *key, size_t n);
const int64_t *read_integers(struct reader reader, const char *key, size_t n);

/* A reader for one value inside the result. */
static inline struct reader reader_at(struct reader reader, const msgpack_object *value)
{
    reader.result = value;
    return reader;
}

#endif
