/* The four forms in which points arrive: one point, rows, records and packed. */
#ifndef SHOAL_SESSIONS_POINTS_H
#define SHOAL_SESSIONS_POINTS_H

#include "proto/array.h"
#include "sessions/batch.h"

struct points {
    size_t n;
    const msgpack_object *plain;   /* n rows or records; NULL if packed or empty */
    struct array packed;           /* of rank 2, unless it is not used */
    const msgpack_object *columns; /* a checked list that names the columns, or NULL */
};

/* Tells the form. Errors: SHOAL_EINVALID, SHOAL_ETOO_LARGE. */
int points_parse(const msgpack_object *value, const msgpack_object *columns, struct points *out,
                 struct error *error);

/* Fills a zeroed batch, rejecting the rows that lack the session's shape. The caller finishes the
 * batch, even on failure. Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int points_read(const struct points *points, const struct settings *settings, struct batch *batch,
                struct error *error);

/* Derives settings with the commonest valid shape among the points; those of `base` if no row has
 * any. Errors: as settings_derive. */
int points_infer_shape(const struct points *points, struct settings *base, struct settings **out,
                       struct error *error);

#endif
