#include "engine/summary/facilities.h"

#include <errno.h>
#include <float.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"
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
    const size_t i = f->n, point_bytes = f->dims * sizeof(double);
    if (i == f->room && table_resize(f, size_min(size_max(2 * i, 1), capacity)) != 0)
        return -ENOMEM;
    f->n++;
    f->weights[i] = arrival->weight;
    f->total_weight += arrival->weight;
    rows_read(arrival->row, 0, facilities_mean(f, i));
    memset(facilities_spreads(f, i), 0, facilities_spreads_stride(f) * sizeof(double));
    memcpy(example_of(f, i), facilities_mean(f, i), point_bytes);
    f->example_rows[i] = (int64_t)arrival->number;
    if (f->timed)
        f->times[i] = arrival->time;
    if (f->objective == OBJECTIVE_CENTER) {
        memcpy(facilities_pole(f, i), facilities_mean(f, i), point_bytes);
        f->radii[i] = 0;
    }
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

/* Grows facility `i`'s ball to hold another. The radius is measured from where the pole lands, so
 * it holds however coarsely that rounds. */
static void enclose(struct facilities *f, uint32_t i, struct rows other, double other_radius)
{
    double *pole = facilities_pole(f, i);
    const double distance = sqrt(facilities_dist_sq(f, other, pole));
    if (distance + other_radius <= f->radii[i])
        return;
    const double growth = united_radius(f->radii[i], other_radius, distance) - f->radii[i];
    const double share = growth < distance ? growth / distance : 1;
    double moved_sq = 0;
    for (uint32_t dim = 0; dim < f->dims; dim++) {
        const double before = pole[dim];
        pole[dim] += share * (rows_at(other, 0, dim) - before);
        const double step = (pole[dim] - before) * (f->factors ? f->factors[dim] : 1);
        moved_sq += step * step;
    }
    f->radii[i] =
        fmax(f->radii[i] + sqrt(moved_sq), other_radius + sqrt(facilities_dist_sq(f, other, pole)));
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
        enclose(facilities, i, arrival->row, 0);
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
        enclose(f, into, rows_of(facilities_pole(f, from), f->dims, 1), f->radii[from]);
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

void facilities_stretch(struct facilities *facilities, uint32_t first, uint32_t end, double stretch)
{
    for (size_t i = first; facilities->objective == OBJECTIVE_CENTER && i < end; i++)
        facilities->radii[i] = saturated(facilities->radii[i] * stretch);
}
