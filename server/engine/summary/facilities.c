#include "engine/summary/facilities.h"

#include <errno.h>
#include <float.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"
#include "engine/summary/balls.h"
#include "engine/summary/table.h"

double facilities_spread(const struct facilities *facilities, size_t i)
{
    const double *spreads = facilities_spreads(facilities, i), *factors = facilities->factors;
    if (!factors)
        return *spreads;
    double total = 0;
    for (size_t dim = 0; dim < facilities->dims; dim++)
        total += spreads[dim] * factors[dim] * factors[dim];
    return total;
}

static double *example_of(const struct facilities *facilities, size_t i)
{
    return facilities->examples + i * facilities->dims;
}

int facilities_open(struct facilities *facilities, const struct arrival *arrival, uint32_t capacity)
{
    struct facilities *f = facilities;
    const size_t i = f->n;
    if (i == f->room && table_resize(f, size_min(size_max(2 * i, 1), capacity)) != 0)
        return -ENOMEM;
    f->n++;
    f->weights[i] = arrival->weight;
    f->total_weight += arrival->weight;
    rows_read(arrival->row, 0, facilities_mean(f, i));
    memset(facilities_spreads(f, i), 0, facilities_spreads_stride(f) * sizeof(double));
    memcpy(example_of(f, i), facilities_mean(f, i), f->dims * sizeof(double));
    f->example_rows[i] = (int64_t)arrival->number;
    if (f->timed)
        f->times[i] = arrival->time;
    if (f->objective == OBJECTIVE_CENTER)
        ball_start(f, i);
    return 0;
}

struct absorption facilities_absorption(const struct facilities *facilities)
{
    return (struct absorption){
        .means = facilities->means,
        .stride = facilities->stride,
        .weights = facilities->weights,
        .spreads = facilities->spreads,
        .total_weight = facilities->total_weight,
        .factors = facilities->factors,
        .linear = facilities->objective == OBJECTIVE_MEDIAN,
        .times = facilities->timed ? facilities->times : NULL,
    };
}

static void stamp(struct facilities *facilities, uint32_t i, double time)
{
    if (facilities->timed && time > facilities->times[i])
        facilities->times[i] = time;
}

static void add_to_mean(struct facilities *facilities, uint32_t i, struct rows row, double weight)
{
    struct absorption absorption = {
        .rows = row,
        .row_weights = &weight,
        .targets = &(uint32_t){0},
        .means = facilities_mean(facilities, i),
        .weights = facilities->weights + i,
        .spreads = facilities_spreads(facilities, i),
        .blurs = &(double){0},
        .budget = INFINITY,
        .factors = facilities->factors,
    };
    kernels()->absorb(&absorption, 0);
}

void facilities_absorb(struct facilities *facilities, uint32_t i, const struct arrival *arrival)
{
    if (arrival->weight == 0)
        return;
    add_to_mean(facilities, i, arrival->row, arrival->weight);
    facilities->total_weight += arrival->weight;
    stamp(facilities, i, arrival->time);
    if (facilities->objective == OBJECTIVE_CENTER)
        ball_add_row(facilities, i, arrival->row);
}

void facilities_repeat(struct facilities *facilities, uint32_t i, const struct arrival *arrival)
{
    facilities->weights[i] += arrival->weight;
    facilities->total_weight += arrival->weight;
    stamp(facilities, i, arrival->time);
}

/* Of the two examples, `into` keeps the one nearer its mean. */
static void choose_example(struct facilities *f, uint32_t into, uint32_t from)
{
    double dist_sq[2];
    const struct selection both = {.values = f->examples,
                                   .stride = f->dims,
                                   .picks = (uint32_t[]){into, from},
                                   .n = 2,
                                   .divisors = f->divisors};
    kernels()->measure_from(facilities_row(f, into), &both, dist_sq);
    if (dist_sq[1] < dist_sq[0]) {
        memcpy(example_of(f, into), example_of(f, from), f->dims * sizeof(double));
        f->example_rows[into] = f->example_rows[from];
    }
}

void facilities_merge(struct facilities *facilities, uint32_t into, uint32_t from)
{
    struct facilities *f = facilities;
    add_to_mean(f, into, facilities_row(f, from), f->weights[from]);
    for (size_t i = 0; i < facilities_spreads_stride(f); i++)
        facilities_spreads(f, into)[i] += facilities_spreads(f, from)[i];
    choose_example(f, into, from);
    if (f->timed)
        stamp(f, into, f->times[from]);
    if (f->objective == OBJECTIVE_CENTER)
        ball_add_ball(f, into, from);
    f->weights[from] = 0;
}

void facilities_reweigh(struct facilities *facilities, uint32_t first, double factor)
{
    struct facilities *f = facilities;
    for (size_t i = first; i < f->n; i++)
        f->weights[i] = f->weights[i] * factor > DBL_MIN ? f->weights[i] * factor : DBL_MIN;
    const size_t stride = facilities_spreads_stride(f);
    for (size_t i = first * stride; i < f->n * stride; i++)
        f->spreads[i] = saturated(f->spreads[i]) * factor;
    f->total_weight = array_sum(f->weights, f->n);
}
