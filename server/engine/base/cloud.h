#ifndef SHOAL_ENGINE_CLOUD_H
#define SHOAL_ENGINE_CLOUD_H

#include <stddef.h>
#include <stdint.h>

/* Weighted points that each stand for a group: what a summary hands to the solver. */
struct cloud {
    uint32_t dims;
    size_t n;
    double *points;  /* n x dims: each group's mean */
    double *weights; /* positive; as of the summary's present */
    double *spreads; /* weighted sum of squared distances from a group's members to its mean */

    /* Each is NULL where it does not apply, and is freed with the cloud. */
    double *divisors; /* dims; points stay in the user's units, spreads and reaches are scaled */
    double *reaches;  /* a bound on the distance from a group's point to any of its members */
    double *examples; /* n x dims: one real member of each group, exactly as it was sent */
    int64_t *example_rows;
};

/* Room for `n` groups, to be filled by the caller. NULL if out of memory. */
struct cloud *cloud_new(uint32_t dims, size_t n);
/* Accepts NULL. */
void cloud_free(struct cloud *cloud);

#endif
