/* What every method keeps of a facility: the weight, mean and spread of its members, in double and
 * in the user's units, and one of the members as an example. Distances are in scaled units. */
#ifndef SHOAL_ENGINE_FACILITIES_H
#define SHOAL_ENGINE_FACILITIES_H

#include <math.h>

#include "engine/base/codec.h"
#include "engine/base/objective.h"
#include "engine/kernels/kernels.h"

struct facilities {
    uint32_t dims, n, room;
    size_t stride; /* of means, which are padded with zeros for the kernels */
    enum objective objective;
    const double *divisors, *factors; /* borrowed from the scale; NULL if there is none */
    bool timed;
    double total_weight;

    /* The columns; see table.h. */
    double *weights; /* positive */
    double *means;
    double *spreads; /* one each or, with factors, one for each field, laid out like the means */
    double *examples;
    int64_t *example_rows;
    double *times;                 /* if timed: of the latest member */
    double *poles, *radii, *boxes; /* OBJECTIVE_CENTER: see balls.h */
};

/* One row on its way in. */
struct arrival {
    struct rows row;
    double weight, time;
    uint64_t number;
};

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
    return (struct selection){.values = facilities->means,
                              .stride = facilities->stride,
                              .picks = picks,
                              .n = n,
                              .divisors = facilities->divisors};
}

static inline size_t facilities_spreads_stride(const struct facilities *facilities)
{
    return facilities->factors ? facilities->stride : 1;
}

static inline double *facilities_spreads(const struct facilities *facilities, size_t i)
{
    return facilities->spreads + i * facilities_spreads_stride(facilities);
}

/* The spread of facility `i` over all fields, in scaled units. */
double facilities_spread(const struct facilities *facilities, size_t i);

static inline double facilities_dist_sq(const struct facilities *facilities, struct rows row,
                                        const double *point)
{
    return kernels_scaled_dist_sq(row, point, facilities->divisors);
}

/* What a distance costs for each unit of weight. */
static inline double facilities_price(const struct facilities *facilities, double dist_sq)
{
    return facilities->objective == OBJECTIVE_MEANS ? dist_sq : sqrt(dist_sq);
}

/* Appends a facility that holds one row. Needs n < capacity. Errors: ENOMEM. */
int facilities_open(struct facilities *facilities, const struct arrival *arrival,
                    uint32_t capacity);

/* For the `absorb` kernel: all but the rows, their targets and the limits. */
struct absorption facilities_absorption(const struct facilities *facilities);

/* Adds one row to facility `i`. */
void facilities_absorb(struct facilities *facilities, uint32_t i, const struct arrival *arrival);
/* The same, faster, for a row that equals the facility's mean. */
void facilities_repeat(struct facilities *facilities, uint32_t i, const struct arrival *arrival);

/* Moves the members of `from` to `into`. That leaves `from` with weight 0 until table_compact. */
void facilities_merge(struct facilities *facilities, uint32_t into, uint32_t from);

/* Multiplies the weight of every member, from facility `first` on. No weight becomes 0. */
void facilities_reweigh(struct facilities *facilities, uint32_t first, double factor);

#endif
