/* Cuts a set of facilities in two by their means, in double, ignoring their weights. */
#ifndef SHOAL_ENGINE_BISECT_H
#define SHOAL_ENGINE_BISECT_H

#include "engine/summary/facilities.h"

struct bisector {
    const struct facilities *facilities;
    double *poles;   /* two points */
    double *dist_sq; /* from each pole to each member */
    uint32_t *upper;
};

/* For sets of up to `max_n`. Call bisector_fini even after a failure. Errors: ENOMEM. */
int bisector_init(struct bisector *bisector, const struct facilities *facilities, size_t max_n);
void bisector_fini(struct bisector *bisector);

/* Parts n >= 2 members into two runs, neither empty and each in its old order. Returns the length
 * of the first. */
size_t bisector_cut(struct bisector *bisector, uint32_t *members, size_t n);

/* The centroid of n > 0 members, valid until the bisector's next use. */
struct rows bisector_centroid(struct bisector *bisector, const uint32_t *members, size_t n);

#endif
