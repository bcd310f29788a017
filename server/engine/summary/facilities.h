/* What every method keeps of a facility: the weight, mean and spread of its members, in double and
 * in the user's units. */
#ifndef SHOAL_ENGINE_FACILITIES_H
#define SHOAL_ENGINE_FACILITIES_H

#include "engine/base/cloud.h"
#include "engine/base/codec.h"
#include "engine/kernels/kernels.h"

struct facilities {
    uint32_t dims, n, room;
    size_t stride; /* of means, which are padded with zeros for the kernels */
    double *means;
    double *weights; /* positive */
    double *spreads;
};

void facilities_init(struct facilities *facilities, uint32_t dims);
void facilities_fini(struct facilities *facilities);

static inline double *facilities_mean(const struct facilities *facilities, size_t i)
{
    return facilities->means + i * facilities->stride;
}

static inline struct rows facilities_row(const struct facilities *facilities, size_t i)
{
    return rows_of(facilities_mean(facilities, i), facilities->dims, 1);
}

/* The means of `n` chosen facilities or, with NULL, of the first `n`. */
static inline struct selection facilities_select(const struct facilities *facilities,
                                                 const uint32_t *picks, size_t n)
{
    return (struct selection){facilities->means, facilities->stride, picks, n, NULL};
}

/* Appends a facility that holds one row. Needs n < capacity. Errors: ENOMEM. */
int facilities_open(struct facilities *facilities, struct rows row, double weight,
                    uint32_t capacity);

/* Adds one row to facility `i`. */
void facilities_absorb(struct facilities *facilities, uint32_t i, struct rows row, double weight);

/* What merging two facilities, whose means are `dist_sq` apart, adds to the spread (Ward). */
static inline double facilities_merge_cost(const struct facilities *facilities, uint32_t a,
                                           uint32_t b, double dist_sq)
{
    const double *weights = facilities->weights;
    return weights[a] * (weights[b] / (weights[a] + weights[b])) * dist_sq;
}

/* Moves the members of `from` to `into`. That leaves `from` with weight 0 until facilities_compact,
 * which closes the gaps and keeps the order. */
void facilities_merge(struct facilities *facilities, uint32_t into, uint32_t from);
void facilities_compact(struct facilities *facilities);

size_t facilities_bytes(const struct facilities *facilities);

/* Errors: ENOMEM. */
int facilities_cloud(const struct facilities *facilities, struct cloud **out);

void facilities_encode(const struct facilities *facilities, struct encoder *encoder);
/* Into facilities that are still empty. Errors: EBADMSG, ENOMEM. */
int facilities_decode(struct facilities *facilities, uint32_t capacity, struct decoder *decoder);

#endif
