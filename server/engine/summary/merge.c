/* Merging appends the source's facilities whole, restates them in the target's time and scale, and
 * has the target's method reduce them only as far as it must. */
#include <assert.h>
#include <errno.h>

#include "engine/base/array.h"
#include "engine/summary/balls.h"
#include "engine/summary/method.h"
#include "engine/summary/table.h"

/* The share of the capacity that a merge may leave in use. */
#define MERGED_SHARE 0.875

static void restate_times(struct summary *summary, const struct summary *source, uint32_t first)
{
    struct facilities *facilities = &summary->facilities;
    struct decay *decay = &summary->decay;
    const struct decay *theirs = &source->decay;
    const double factor = decay_between(theirs, theirs->landmark, theirs->present) *
                          decay_between(decay, theirs->present, decay->landmark);
    if (factor != 1)
        facilities_reweigh(facilities, first, factor);
    decay_restamp(facilities, first, theirs, decay->half_life);
    decay->present = fmax(decay->present, theirs->present);
}

/* The first source passes on what it has learned. Others count towards the warm-up. */
static int restate_scale(struct summary *summary, const struct summary *source, uint32_t first)
{
    struct facilities *facilities = &summary->facilities;
    const struct facilities *theirs = &source->facilities;
    struct scale *scale = &summary->scale;
    const bool both_learn =
        scale->scaling == SCALING_STANDARD && source->scale.scaling == SCALING_STANDARD;
    if (both_learn && scale->rows == 0) {
        scale_copy(scale, &source->scale);
    } else if (scale->scaling == SCALING_STANDARD) {
        double stretch;
        scale_count(scale, both_learn ? source->scale.rows : theirs->n);
        if (scale_review(scale, facilities, &stretch) != 0)
            return -ENOMEM;
    }
    if (facilities->objective == OBJECTIVE_CENTER && theirs->divisors)
        for (uint32_t i = 0; i < theirs->n; i++)
            facilities->radii[first + i] =
                ball_rescaled_radius(theirs, i, theirs->divisors, scale->divisors);
    return 0;
}

/* Unites the new facilities with their twins in a verbatim summary. */
static void unite_twins(struct summary *summary, uint32_t first)
{
    struct facilities *facilities = &summary->facilities;
    for (uint32_t i = first; i < facilities->n; i++) {
        const uint32_t twin =
            distinct_find(&summary->distinct, facilities, facilities_row(facilities, i));
        if (twin != DISTINCT_NONE)
            facilities_merge(facilities, twin, i);
    }
    table_compact(facilities);
}

/* Returns the row after the last example's. */
static uint64_t shift_examples(struct facilities *facilities, uint32_t first, uint64_t first_row)
{
    uint64_t next_row = first_row;
    for (uint32_t i = first; i < facilities->n; i++) {
        const uint64_t row =
            size_min((uint64_t)facilities->example_rows[i] + first_row, TABLE_MAX_ROW);
        facilities->example_rows[i] = (int64_t)row;
        next_row = size_max(next_row, row + 1);
    }
    return next_row;
}

int summary_merge(struct summary *summary, const struct summary *source, uint64_t first_row)
{
    struct facilities *facilities = &summary->facilities;
    assert(summary != source && summary->method->adopt);
    assert(facilities->dims == source->facilities.dims);
    if (source->facilities.n == 0)
        return 0;
    if (decay_is_due(&summary->decay, source->decay.present) &&
        summary_advance(summary, source->decay.present) != 0)
        return -ENOMEM;

    const uint32_t first = facilities->n;
    if (table_append(facilities, &source->facilities) != 0)
        return -ENOMEM;
    const uint64_t next_row = shift_examples(facilities, first, first_row);
    restate_times(summary, source, first);
    if (facilities->total_weight > TABLE_MAX_WEIGHT) /* merging a copy doubles it each time */
        facilities_reweigh(facilities, 0, TABLE_MAX_WEIGHT / facilities->total_weight);
    if (restate_scale(summary, source, first) != 0)
        return -ENOMEM;
    if (summary->verbatim)
        unite_twins(summary, first);

    if (summary->verbatim && summary_stats(source).lossless && facilities->n <= summary->capacity) {
        if (distinct_update(&summary->distinct, facilities) != 0)
            return -ENOMEM;
    } else if (summary_hand_over(summary, (uint32_t)(MERGED_SHARE * summary->capacity), next_row)) {
        return -ENOMEM;
    }
    return table_resize(facilities, facilities->n);
}
