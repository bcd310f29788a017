/* The session options that hold numbers for each field or site, read against the session's shape.
 */
#ifndef SHOAL_SESSIONS_COLUMNS_H
#define SHOAL_SESSIONS_COLUMNS_H

#include "sessions/fields.h"
#include "sessions/options.h"

/* Each is NULL if its option is not given. */
struct columns {
    double *divisors;
    double *minima, *maxima;
    uint32_t n_sites;
    double *sites, *site_costs;
};

/* With `dims` 0 it checks what it can. columns_fini is owed either way.
 * Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int columns_init(struct columns *columns, const struct options *options, uint32_t dims,
                 const struct fields *fields, struct error *error);
void columns_fini(struct columns *columns);

/* The width of a `sites` option, or 0. */
size_t sites_width(const msgpack_object *sites);

/* Fills `out` from one number for all, a list or a packed array. A MessagePack timestamp counts as
 * its seconds, and anything else that is no number as NaN. Errors: SHOAL_EINVALID. */
int numbers_read(const msgpack_object *value, enum option_id option, size_t n, double *out,
                 struct error *error);

#endif
