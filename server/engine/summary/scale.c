/* A learned divisor is the standard deviation of a field without its outliers. It is read off the
 * facilities' means and spreads, so no rows need be kept for it.
 *
 * Divisors are reviewed at fixed row counts. A field is learned until the warm-up ends or, if it
 * moved late, until most rows have come since. From then on its divisor stays put, so that a fault
 * does not shrink itself, unless the field has outgrown it by orders of magnitude, or most of its
 * weight has come to lie well outside it. */
#include "engine/summary/scale.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"
#include "engine/summary/balls.h"
#include "engine/summary/quantile.h"

#define REVIEWS_PER_DOUBLING 4
#define MAX_REVIEW_GAP 65536
/* A field is learned until there are this many times the rows that came before it moved. */
#define LEARNING_SPAN 4
#define OUTGROWN 1000.0
/* Half of the weight lies this many divisors from the median. That changes slowly and is dear to
 * find, so it is asked as the rows double, and at least this often. */
#define OUTLIVED 3.0
#define MAX_CENSUS_GAP (UINT64_C(1) << 20)

/* Outliers lie OUTLIER_FACTOR times as far from the median as all but OUTLIER_SHARE of the weight.
 * For a normal distribution that is 6.6 standard deviations. */
#define OUTLIER_SHARE 0.1
#define OUTLIER_FACTOR 4.0
/* Shares of a field's level: what may be mere rounding, and the divisor of a constant field. */
#define ROUNDING 0x1p-49
#define CONSTANT_SHARE 0.01

#define MAX_DIVISOR 1e150
#define MAX_ROWS (UINT64_MAX / 16)

static void set_divisor(struct scale *scale, size_t dim, double divisor)
{
    scale->divisors[dim] = fmin(fmax(divisor, SUMMARY_MIN_DIVISOR), MAX_DIVISOR);
    scale->factors[dim] = 1 / scale->divisors[dim];
}

int scale_init(struct scale *scale, const struct summary_options *options)
{
    *scale = (struct scale){.scaling = options->scaling, .dims = options->dims};
    if (scale->scaling == SCALING_NONE)
        return 0;
    scale->divisors = array_new(scale->dims, sizeof(double));
    scale->factors = array_new(size_round_up(scale->dims, KERNEL_PADDING), sizeof(double));
    scale->learn_until = array_new(scale->dims, sizeof(uint64_t));
    if (!scale->divisors || !scale->factors || !scale->learn_until)
        return -ENOMEM;
    for (size_t dim = 0; dim < scale->dims; dim++)
        set_divisor(scale, dim, scale->scaling == SCALING_GIVEN ? options->divisors[dim] : 1);
    return 0;
}

void scale_fini(struct scale *scale)
{
    free(scale->divisors);
    free(scale->factors);
    free(scale->learn_until);
}

void scale_count(struct scale *scale, uint64_t rows)
{
    scale->rows = size_min(scale->rows + rows, MAX_ROWS);
}

uint64_t scale_rows_to_review(const struct scale *scale)
{
    uint64_t gap = 1;
    while (gap < MAX_REVIEW_GAP && 2 * gap * REVIEWS_PER_DOUBLING <= scale->rows)
        gap *= 2;
    return gap - scale->rows % gap;
}

uint32_t scale_warm_up_left(const struct scale *scale)
{
    const bool warming = scale->scaling == SCALING_STANDARD && scale->rows < SUMMARY_WARM_UP_ROWS;
    return warming ? (uint32_t)(SUMMARY_WARM_UP_ROWS - scale->rows) : 0;
}

/* One field of the facilities. */
struct field {
    const struct facilities *facilities;
    size_t dim;
    double level; /* a value in its midst */
};

static double mean_at(const struct field *field, size_t i)
{
    return facilities_mean(field->facilities, i)[field->dim];
}

/* The mean squared distance of a facility's members from the level. */
static double deviation_sq(const struct field *field, size_t i)
{
    const struct facilities *f = field->facilities;
    const double offset = mean_at(field, i) - field->level;
    return saturated(offset * offset + facilities_spreads(f, i)[field->dim] / f->weights[i]);
}

/* Whether any facility lies, or is spread, farther than this from the level. */
static bool strays(const struct field *field, double distance)
{
    const struct facilities *f = field->facilities;
    for (size_t i = 0; i < f->n; i++)
        if (fabs(mean_at(field, i) - field->level) > distance ||
            facilities_spreads(f, i)[field->dim] > distance * distance * f->weights[i])
            return true;
    return false;
}

static double median_of(const struct field *field, struct sample *samples)
{
    const struct facilities *f = field->facilities;
    for (size_t i = 0; i < f->n; i++)
        samples[i] = (struct sample){mean_at(field, i), f->weights[i]};
    return quantile_below_tail(samples, f->n, f->total_weight / 2);
}

/* Takes each facility's members to be at the level, but for as few as can account for its mean and
 * spread, and makes its sample stand for those. Returns their weight. */
static double isolate_strays(const struct field *field, struct sample *samples, double rounding)
{
    double weight = 0;
    for (size_t i = 0; i < field->facilities->n; i++) {
        if (samples[i].value <= rounding * rounding)
            continue;
        const double offset = mean_at(field, i) - field->level;
        const double share = offset * offset / samples[i].value;
        if (share > 0)
            samples[i] = (struct sample){samples[i].value / share, samples[i].weight * share};
        weight += samples[i].weight;
    }
    return weight;
}

/* The largest deviation_sq that is no outlier; 0 for a constant field. Where nearly all values are
 * one and the same, the others set the measure. */
static double outlier_limit(const struct field *field, struct sample *samples)
{
    const struct facilities *f = field->facilities;
    const double rounding = ROUNDING * field->level;
    double moving = 0;
    for (size_t i = 0; i < f->n; i++) {
        samples[i] = (struct sample){deviation_sq(field, i), f->weights[i]};
        moving += samples[i].value > rounding * rounding ? f->weights[i] : 0;
    }
    if (moving == 0)
        return 0;
    if (moving < f->total_weight / 2)
        moving = isolate_strays(field, samples, rounding);
    const double tail = fmin(OUTLIER_SHARE * f->total_weight, moving / 2);
    return OUTLIER_FACTOR * OUTLIER_FACTOR * quantile_below_tail(samples, f->n, tail);
}

/* Sets the level to the median. 0 for a constant field. */
static double robust_deviation(struct field *field, struct sample *samples)
{
    const struct facilities *f = field->facilities;
    field->level = median_of(field, samples);
    const double limit = outlier_limit(field, samples);
    if (limit == 0)
        return 0;
    double weight = 0, offset = 0, square = 0;
    for (size_t i = 0; i < f->n; i++) {
        const double share = f->weights[i] / f->total_weight, own = deviation_sq(field, i);
        if (own <= limit) {
            weight += share;
            offset += share * (mean_at(field, i) - field->level);
            square += share * own;
        }
    }
    offset /= weight;
    return sqrt(fmax(square / weight - offset * offset, 0));
}

static bool is_outlived(const struct scale *scale, struct field *field, struct sample *samples)
{
    const struct facilities *f = field->facilities;
    const double limit = OUTLIVED * scale->divisors[field->dim];
    const bool census = (scale->rows & (scale->rows - 1)) == 0 || scale->rows % MAX_CENSUS_GAP == 0;
    if (!census || !strays(field, limit))
        return false;
    field->level = median_of(field, samples);
    double beyond = 0;
    for (size_t i = 0; i < f->n; i++) {
        /* A facility counts if it lies there, and not if a few outliers have only dragged it. */
        const double offset = mean_at(field, i) - field->level;
        if (fabs(offset) > limit && 2 * offset * offset > deviation_sq(field, i))
            beyond += f->weights[i];
    }
    return beyond > f->total_weight / 2;
}

static void review_field(struct scale *scale, struct field *field, struct sample *samples)
{
    const size_t dim = field->dim;
    uint64_t *until = &scale->learn_until[dim];
    const bool settled = *until > 0 && scale->reviewed_at >= *until;
    field->level = mean_at(field, 0);
    const double growth = !settled ? 0 : is_outlived(scale, field, samples) ? 1 : OUTGROWN;
    const double tolerated = growth * scale->divisors[dim];
    const double deviation = strays(field, tolerated) ? robust_deviation(field, samples) : 0;
    if (deviation > tolerated) {
        set_divisor(scale, dim, deviation);
        if (settled || *until == 0)
            *until = size_max(SUMMARY_WARM_UP_ROWS, LEARNING_SPAN * scale->reviewed_at);
    } else if (*until == 0) {
        set_divisor(scale, dim, field->level == 0 ? 1 : CONSTANT_SHARE * fabs(field->level));
    }
}

int scale_review(struct scale *scale, struct facilities *facilities, double *stretch)
{
    struct sample *samples = array_new(facilities->n, sizeof *samples);
    double *before = array_new(scale->dims, sizeof(double)), least = INFINITY;
    int error = samples && before ? 0 : -ENOMEM;
    bool changed = false;
    for (size_t dim = 0; !error && dim < scale->dims; dim++) {
        before[dim] = scale->divisors[dim];
        review_field(scale, &(struct field){.facilities = facilities, .dim = dim}, samples);
        least = fmin(least, before[dim] / scale->divisors[dim]);
        changed |= before[dim] != scale->divisors[dim];
    }
    for (size_t i = 0; changed && facilities->objective == OBJECTIVE_CENTER && i < facilities->n;
         i++)
        facilities->radii[i] = ball_rescaled_radius(facilities, i, before, scale->divisors);
    scale->reviewed_at = scale->rows;
    *stretch = changed ? least : 0;
    free(before);
    free(samples);
    return error;
}

void scale_copy(struct scale *scale, const struct scale *source)
{
    for (size_t dim = 0; dim < scale->dims; dim++) {
        set_divisor(scale, dim, source->divisors[dim]);
        scale->learn_until[dim] = source->learn_until[dim];
    }
    scale->rows = source->rows;
    scale->reviewed_at = source->reviewed_at;
}

size_t scale_bytes(const struct scale *scale)
{
    return scale->divisors ? 3 * sizeof(double) * scale->dims : 0;
}

void scale_encode(const struct scale *scale, struct encoder *encoder)
{
    if (scale->scaling != SCALING_STANDARD)
        return;
    encode_u64(encoder, scale->rows);
    encode_u64(encoder, scale->reviewed_at);
    encode_bytes(encoder, scale->learn_until, scale->dims * sizeof(uint64_t));
    encode_bytes(encoder, scale->divisors, scale->dims * sizeof(double));
}

void scale_decode(struct scale *scale, struct decoder *decoder)
{
    if (scale->scaling != SCALING_STANDARD)
        return;
    scale->rows = decode_u64(decoder);
    scale->reviewed_at = decode_u64(decoder);
    decoder_require(decoder, scale->reviewed_at <= scale->rows && scale->rows <= MAX_ROWS);
    decode_bytes(decoder, scale->learn_until, scale->dims * sizeof(uint64_t));
    for (size_t dim = 0; dim < scale->dims; dim++) {
        const double divisor = decode_f64(decoder);
        set_divisor(scale, dim, divisor);
        decoder_require(decoder, scale->divisors[dim] == divisor);
    }
}
