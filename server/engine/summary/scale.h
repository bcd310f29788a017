/* The divisor of each field: none, given, or learned from the facilities. */
#ifndef SHOAL_ENGINE_SCALE_H
#define SHOAL_ENGINE_SCALE_H

#include "engine/summary/facilities.h"
#include "engine/summary/summary.h"

struct scale {
    enum scaling scaling;
    uint32_t dims;
    double *divisors, *factors; /* NULL if unscaled; factors are inverses, padded with zeros */

    /* SCALING_STANDARD. */
    uint64_t rows;         /* those with weight, so far */
    uint64_t reviewed_at;  /* `rows` at the last review */
    uint64_t *learn_until; /* for each field, in rows; 0 for as long as it is constant */
};

/* Call scale_fini even after a failure. Errors: ENOMEM. */
int scale_init(struct scale *scale, const struct summary_options *options);
void scale_fini(struct scale *scale);

void scale_count(struct scale *scale, uint64_t rows);

/* SCALING_STANDARD: how many more rows with weight make a review due; at least 1. */
uint64_t scale_rows_to_review(const struct scale *scale);
uint32_t scale_warm_up_left(const struct scale *scale);

/* SCALING_STANDARD: learns the divisors that are still open to it, from n > 0 facilities, and keeps
 * their balls true. *stretch is the least by which distances were multiplied, or 0 if no divisor
 * changed. Errors: ENOMEM. */
int scale_review(struct scale *scale, struct facilities *facilities, double *stretch);

/* Takes over what another has learned. Both are of SCALING_STANDARD. */
void scale_copy(struct scale *scale, const struct scale *source);

size_t scale_bytes(const struct scale *scale);
void scale_encode(const struct scale *scale, struct encoder *encoder);
void scale_decode(struct scale *scale, struct decoder *decoder);

#endif
