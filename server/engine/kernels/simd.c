/* The kernels of kernels.h, written once and compiled for each KERNEL_TARGET.
 *
 * Each has a body that is inlined with its variants (the scalar type, say) as constants, so that no
 * inner loop tests for them. */
#include <float.h>
#include <math.h>

#include "engine/kernels/kernels.h"
#include "engine/kernels/nearest.h"
#include "engine/kernels/scan.h"
#include "engine/kernels/sift.h"
#include "engine/kernels/vector.h"

#ifndef KERNEL_TARGET
#define KERNEL_TARGET baseline
#endif

/* Calls `body` with the rows' scalar type as a constant. */
#define WITH_TYPE_OF(rows, body, ...) \
    ((rows).type == SCALAR_F32 ? body(SCALAR_F32, __VA_ARGS__) : body(SCALAR_F64, __VA_ARGS__))

/* Calls `body` with `dims` spelled so that, for short rows, the number of whole vectors is known.
 */
#define WITH_WIDTH(dims, body, ...)                                                         \
    ((dims) / DOUBLE_LANES == 0   ? body((dims) % DOUBLE_LANES, __VA_ARGS__)                \
     : (dims) / DOUBLE_LANES == 1 ? body(DOUBLE_LANES + (dims) % DOUBLE_LANES, __VA_ARGS__) \
                                  : body(dims, __VA_ARGS__))

/* row - point, for the `n` dimensions from `dim` on. */
INLINE doubles difference(enum scalar type, const void *row, const double *point, size_t dim,
                          size_t n)
{
    return doubles_load(row, type, dim, n) - doubles_load(point, SCALAR_F64, dim, n);
}

/* Spare lanes hold 1. */
INLINE doubles divisors_load(const double *divisors, size_t dim, size_t n)
{
    const doubles loaded = doubles_load(divisors, SCALAR_F64, dim, n);
    return n < DOUBLE_LANES ? (doubles)((longs)loaded | ((loaded == 0) & (longs)doubles_all(1)))
                            : loaded;
}

/* The lanes add up to the squared distance. */
INLINE doubles squares(enum scalar type, const void *row, const double *point, size_t dims,
                       const double *divisors)
{
    doubles sum = {0};
    FOR_EACH_VECTOR(dims, {
        doubles diff = difference(type, row, point, dim, n);
        if (divisors)
            diff /= divisors_load(divisors, dim, n);
        sum = DOUBLES_FMA(diff, diff, sum);
    });
    return sum;
}

INLINE const void *row_of(enum scalar type, struct rows rows, size_t row)
{
    return (const char *)rows.values + row * rows.dims * type;
}

INLINE bool is_valid(enum scalar type, const void *values, size_t i)
{
    if (type == SCALAR_F64)
        return fabs(rows_at((struct rows){values, type, 1, i + 1}, i, 0)) <= ROWS_MAX_MAGNITUDE;
    float value;
    memcpy(&value, (const char *)values + i * sizeof value, sizeof value);
    return fabsf(value) <= FLT_MAX;
}

INLINE size_t count_valid_body(enum scalar type, const void *values, size_t n)
{
    enum {
        RUN = 128
    }; /* checked without a branch, which lets the compiler use vectors */
    size_t count = 0;
    for (; count + RUN <= n; count += RUN) {
        unsigned n_valid = 0;
        for (size_t i = 0; i < RUN; i++)
            n_valid += is_valid(type, values, count + i);
        if (n_valid < RUN)
            break;
    }
    while (count < n && is_valid(type, values, count))
        count++;
    return count;
}

static size_t count_valid_values(struct rows rows)
{
    return WITH_TYPE_OF(rows, count_valid_body, rows.values, rows.n * rows.dims);
}

INLINE void project_rows(uint32_t dims, enum scalar type, struct rows rows, const double *origin,
                         double scale, const double *scales, float *out)
{
    const doubles high = doubles_all(KERNEL_CLAMP), low = -high;
    rows.dims = dims;
    for (size_t row = 0; row < rows.n; row++, out += rows.dims) {
        FOR_EACH_VECTOR(rows.dims, {
            doubles wide = difference(type, row_of(type, rows, row), origin, dim, n);
            wide *= scales ? doubles_load(scales, SCALAR_F64, dim, n) : doubles_all(scale);
            wide = DOUBLES_MIN(wide, high);
            half_floats narrow = __builtin_convertvector(DOUBLES_MAX(wide, low), half_floats);
            memcpy(out + dim, &narrow, sizeof narrow);
        });
    }
}

INLINE void project_body(enum scalar type, struct rows rows, const double *origin, double scale,
                         const double *scales, float *out)
{
    WITH_WIDTH(rows.dims, project_rows, type, rows, origin, scale, scales, out);
}

static void project(struct rows rows, const double *origin, double scale, float *out)
{
    WITH_TYPE_OF(rows, project_body, rows, origin, scale, NULL, out);
}

__attribute__((nonnull)) static void project_each(struct rows rows, const double *origin,
                                                  const double *scales, float *out)
{
    WITH_TYPE_OF(rows, project_body, rows, origin, 0, scales, out);
}

static void nearest(const float *blocks, uint32_t n_centers, uint32_t dims,
                    const struct probe *probe)
{
    if (probe->runner_up)
        find_nearest(blocks, n_centers, dims, *probe, true);
    else
        find_nearest(blocks, n_centers, dims, *probe, false);
}

static void scan(struct rows rows, const double *centers, uint32_t k, uint32_t *winners,
                 double *dist_sq)
{
    WITH_TYPE_OF(rows, scan_body, rows, centers, k, winners, dist_sq);
}

static bool sift(struct rows rows, const struct mesh *mesh, float *scratch, uint32_t *winners)
{
    sift_body(rows, *mesh, scratch, winners);
    uint32_t all = 0;
    for (size_t row = 0; row < rows.n; row++)
        all |= winners[row];
    return all != KERNEL_UNSURE;
}

/* Measures points `first` to `first + count`, at most DOUBLE_LANES of them, and sums them together:
 * each lands in a lane of its own, by the same order of additions. */
INLINE doubles measure_some(enum scalar type, struct rows rows, size_t row_step,
                            struct selection points, size_t first, size_t count)
{
    doubles sums[DOUBLE_LANES] = {0};
    UNROLLED_FOR (size_t i = 0; i < DOUBLE_LANES; i++) {
        if (i == count)
            break;
        size_t point = points.picks ? points.picks[first + i] : first + i;
        sums[i] = squares(type, row_of(type, rows, (first + i) * row_step),
                          points.values + point * points.stride, rows.dims, points.divisors);
    }
    UNROLLED_FOR (size_t i = 0; i < DOUBLE_LANES - 1; i++) {
        doubles a = sums[2 * i % DOUBLE_LANES], b = sums[(2 * i + 1) % DOUBLE_LANES];
        sums[i] = __builtin_shufflevector(a, b, EVEN_DOUBLES) +
                  __builtin_shufflevector(a, b, ODD_DOUBLES);
    }
    const doubles total = sums[DOUBLE_LANES - 2];
    return points.divisors ? (doubles)DOUBLES_MIN(total, doubles_all(KERNEL_MAX_DIST_SQ)) : total;
}

INLINE void measure_all(enum scalar type, struct rows rows, size_t row_step,
                        struct selection points, double *dist_sq)
{
    size_t first = 0;
    for (; first + DOUBLE_LANES <= points.n; first += DOUBLE_LANES)
        doubles_store(dist_sq + first,
                      measure_some(type, rows, row_step, points, first, DOUBLE_LANES));
    if (first < points.n) {
        doubles rest = measure_some(type, rows, row_step, points, first, points.n - first);
        for (size_t i = 0; first + i < points.n; i++)
            dist_sq[first + i] = rest[i];
    }
}

INLINE void measure_body(enum scalar type, struct rows rows, size_t row_step,
                         struct selection points, double *dist_sq)
{
    const struct selection unscaled = {points.values, points.stride, points.picks, points.n, NULL};
    if (points.divisors)
        measure_all(type, rows, row_step, points, dist_sq);
    else
        measure_all(type, rows, row_step, unscaled, dist_sq);
}

static void measure_from(struct rows row, const struct selection *points, double *dist_sq)
{
    WITH_TYPE_OF(row, measure_body, row, 0, *points, dist_sq);
}

static void measure_pairs(struct rows rows, const struct selection *points, double *dist_sq)
{
    WITH_TYPE_OF(rows, measure_body, rows, 1, *points, dist_sq);
}

/* A plain loop, here so that the compiler turns it into the target's vectors. */
static void score(const double *restrict dist_sq, const double *restrict units, size_t n,
                  double *restrict distances, double *restrict scores)
{
    for (size_t i = 0; i < n; i++) {
        distances[i] = sqrt(dist_sq[i]);
        const double ratio = distances[i] / units[i];
        scores[i] = ratio < DBL_MAX ? ratio : DBL_MAX;
    }
}

INLINE void add_offset_body(enum scalar type, double *sum, double weight, const void *row,
                            const double *reference, uint32_t dims)
{
    FOR_EACH_VECTOR(dims, {
        doubles total = DOUBLES_FMA(difference(type, row, reference, dim, n), doubles_all(weight),
                                    doubles_load(sum, SCALAR_F64, dim, n));
        for (size_t i = 0; i < n; i++)
            sum[dim + i] = total[i];
    });
}

static void add_offset(double *sum, double weight, const double *point, const double *reference,
                       uint32_t dims)
{
    add_offset_body(SCALAR_F64, sum, weight, point, reference, dims);
}

INLINE void add_offsets_body(enum scalar type, struct rows rows, const double *weights,
                             struct selection points, double *sums)
{
    for (size_t row = 0; row < rows.n; row++) {
        const size_t at = points.picks[row] * points.stride;
        add_offset_body(type, sums + at, weights[row], row_of(type, rows, row), points.values + at,
                        rows.dims);
    }
}

static void add_offsets(struct rows rows, const double *weights, const struct selection *points,
                        double *sums)
{
    WITH_TYPE_OF(rows, add_offsets_body, rows, weights, *points, sums);
}

/* Splits off the nearest whole power, and sums the Taylor series of the rest. */
INLINE doubles powers_of_two(doubles exponents)
{
    const doubles limit = doubles_all(KERNEL_MAX_EXPONENT), rounder = doubles_all(0x1.8p52);
    exponents = DOUBLES_MIN(exponents, limit);
    exponents = DOUBLES_MAX(exponents, -limit);
    const doubles whole = exponents + rounder, rest = (exponents - (whole - rounder)) * M_LN2;
    doubles sum = {0};
    double factorial = 6227020800; /* 13! */
    UNROLLED_FOR (int power = 12; power >= 0; power--) {
        factorial /= power + 1;
        sum = DOUBLES_FMA(sum, rest, doubles_all(1 / factorial));
    }
    return sum * (doubles)((((longs)whole - (longs)rounder) + 1023) << 52);
}

static void grow_with_time(const double *times, size_t n_times, double landmark, double half_life,
                           double *out)
{
    FOR_EACH_VECTOR(n_times, {
        doubles powers =
            powers_of_two((doubles_load(times, SCALAR_F64, dim, n) - landmark) / half_life);
        memcpy(out + dim, &powers, n * sizeof(double));
    });
}

/* Means are loaded and stored as whole vectors, padding included. Neighbouring rows often share a
 * target, and a processor cannot forward a partial store to the next load. */
INLINE doubles whole_vector(const double *padded, size_t dim)
{
    return doubles_load(padded, SCALAR_F64, dim, DOUBLE_LANES);
}

INLINE double dist_sq_to_mean(enum scalar type, const void *values, const double *mean,
                              const double *factors, size_t dims)
{
    doubles sum = {0};
    FOR_EACH_VECTOR(dims, {
        doubles diff = doubles_load(values, type, dim, n) - whole_vector(mean, dim);
        if (factors)
            diff *= whole_vector(factors, dim);
        sum = DOUBLES_FMA(diff, diff, sum);
    });
    return DOUBLES_SUM(sum);
}

INLINE void add_to_mean(enum scalar type, const struct absorption *a, const void *values,
                        size_t target, double weight, double dist_sq)
{
    const double before = a->weights[target], share = weight / (before + weight);
    double *mean = a->means + target * a->stride;
    a->weights[target] = before + weight;
    if (!a->factors)
        a->spreads[target] += before * share * dist_sq;
    FOR_EACH_VECTOR(a->rows.dims, {
        doubles old = whole_vector(mean, dim), diff = doubles_load(values, type, dim, n) - old;
        doubles_store(mean + dim, DOUBLES_FMA(diff, doubles_all(share), old));
        if (a->factors) {
            double *spreads = a->spreads + target * a->stride;
            doubles_store(spreads + dim, DOUBLES_FMA(diff * diff, doubles_all(before * share),
                                                     whole_vector(spreads, dim)));
        }
    });
}

/* `has_factors` and `has_extras` are constants. The extras are `linear` and `times`. */
INLINE size_t absorb_rows(uint32_t dims, enum scalar type, bool has_factors, bool has_extras,
                          struct absorption *absorption, size_t row)
{
    struct absorption a = *absorption;
    a.rows.dims = dims;
    if (has_factors != (a.factors != NULL))
        __builtin_unreachable();
    for (; row < a.rows.n && a.targets[row] != KERNEL_STALE; row++) {
        const size_t target = a.targets[row];
        const void *values = row_of(type, a.rows, row);
        const double dist_sq =
            dist_sq_to_mean(type, values, a.means + target * a.stride, a.factors, a.rows.dims);
        const double weight = a.row_weights ? a.row_weights[row] : 1;
        const double price = weight * (has_extras && a.linear ? sqrt(dist_sq) : dist_sq);
        if (price > a.budget || (dist_sq < a.blurs[target] && dist_sq > a.negligible))
            break;
        a.budget -= price;
        a.total_weight += weight;
        add_to_mean(type, &a, values, target, weight, dist_sq);
        if (has_extras && a.times && weight > 0) {
            const double time = a.row_times ? a.row_times[row] : a.time;
            a.times[target] = time > a.times[target] ? time : a.times[target];
        }
    }
    absorption->budget = a.budget;
    absorption->total_weight = a.total_weight;
    return row;
}

INLINE size_t absorb_body(enum scalar type, bool has_factors, bool has_extras,
                          struct absorption *absorption, size_t row)
{
    return WITH_WIDTH(absorption->rows.dims, absorb_rows, type, has_factors, has_extras, absorption,
                      row);
}

static size_t absorb(struct absorption *absorption, size_t first)
{
    if (absorption->factors)
        return WITH_TYPE_OF(absorption->rows, absorb_body, true, true, absorption, first);
    if (absorption->times || absorption->linear)
        return WITH_TYPE_OF(absorption->rows, absorb_body, false, true, absorption, first);
    return WITH_TYPE_OF(absorption->rows, absorb_body, false, false, absorption, first);
}

#define DEFINE_KERNELS(target)                    \
    const struct kernels kernels_##target = {     \
        .name = #target,                          \
        .count_valid_values = count_valid_values, \
        .project = project,                       \
        .project_each = project_each,             \
        .nearest = nearest,                       \
        .measure_from = measure_from,             \
        .measure_pairs = measure_pairs,           \
        .score = score,                           \
        .scan = scan,                             \
        .sift = sift,                             \
        .grow_with_time = grow_with_time,         \
        .add_offsets = add_offsets,               \
        .add_offset = add_offset,                 \
        .absorb = absorb,                         \
    }
#define DEFINE_KERNELS_OF(target) DEFINE_KERNELS(target)

DEFINE_KERNELS_OF(KERNEL_TARGET);
