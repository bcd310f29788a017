#include "engine/summary/decay.h"

#include <float.h>

#include "engine/base/array.h"
#include "engine/summary/method.h"
#include "engine/summary/table.h"

/* Facilities that have been idle for IDLE_HALF_LIVES fade once they hold at most FADED_SHARE of the
 * weight together. At a steady rate of rows they hold 1/256 by then, but after a pause they may
 * still be most of what is known. */
#define IDLE_HALF_LIVES 8
#define FADED_SHARE (1.0 / 64)
/* Dropping costs a new index, so it waits for this share of the facilities. */
#define DROPPED_SHARE (1.0 / 16)
/* Rows whose times are checked together. */
#define ADMITTED_ROWS 256

double decay_between(const struct decay *decay, double from, double to)
{
    double factor = 1;
    if (decay->half_life > 0 && from != to)
        kernels()->grow_with_time(&from, 1, to, decay->half_life, &factor);
    return factor;
}

static double later_of(double a, double b)
{
    return a > b ? a : b;
}

/* Several maxima at once, since each waits for the one before. */
static double latest_time(const struct summary_batch *batch)
{
    if (!batch->times)
        return batch->time;
    double latest[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    size_t row = 0;
    for (; row + 4 <= batch->rows.n; row += 4)
        for (size_t i = 0; i < 4; i++)
            latest[i] = later_of(batch->times[row + i], latest[i]);
    for (; row < batch->rows.n; row++)
        latest[0] = later_of(batch->times[row], latest[0]);
    return later_of(later_of(latest[0], latest[1]), later_of(latest[2], latest[3]));
}

size_t decay_admit(struct decay *decay, const struct summary_batch *batch)
{
    for (size_t first = 0; first < batch->rows.n; first += ADMITTED_ROWS) {
        const struct summary_batch some =
            batch_slice(batch, first, size_min(ADMITTED_ROWS, batch->rows.n - first));
        const double latest = latest_time(&some);
        for (size_t row = 0; decay_is_due(decay, latest) && row < some.rows.n; row++) {
            if (decay_is_due(decay, batch_time(&some, row)) && batch_weight(&some, row) > 0)
                return first + row;
            decay->present = later_of(batch_time(&some, row), decay->present);
        }
        decay->present = later_of(latest, decay->present);
    }
    return batch->rows.n;
}

void decay_weigh(const struct decay *decay, const struct summary_batch *batch, double *weights)
{
    const size_t n = batch->rows.n;
    if (batch->times) {
        kernels()->grow_with_time(batch->times, n, decay->landmark, decay->half_life, weights);
    } else {
        const double factor = decay_between(decay, batch->time, decay->landmark);
        for (size_t row = 0; row < n; row++)
            weights[row] = factor;
    }
    for (size_t row = 0; batch->weights && row < n; row++)
        weights[row] *= batch->weights[row];
}

double decay_faded(const struct decay *decay, const struct facilities *facilities, double now)
{
    if (decay->half_life == 0)
        return -INFINITY;
    for (size_t i = 0; i < facilities->n; i++)
        now = later_of(facilities->times[i], now);

    double idle_weight = 0, idle = -INFINITY, ancient = -INFINITY;
    for (size_t i = 0; i < facilities->n; i++) {
        const double time = facilities->times[i], age = (now - time) / decay->half_life;
        if (age > SUMMARY_MAX_AGE_HALF_LIVES)
            ancient = fmax(ancient, time);
        if (age >= IDLE_HALF_LIVES) {
            idle = fmax(idle, time);
            idle_weight += facilities->weights[i];
        }
    }
    return idle_weight <= FADED_SHARE * facilities->total_weight ? idle : ancient;
}

void decay_restamp(struct facilities *facilities, uint32_t first, const struct decay *old,
                   double half_life)
{
    for (size_t i = first; facilities->timed && i < facilities->n; i++) {
        const double idle =
            old->half_life > 0 ? (old->present - facilities->times[i]) / old->half_life : 0;
        facilities->times[i] =
            fmax(old->present - fmin(idle, SUMMARY_MAX_AGE_HALF_LIVES) * half_life, -DBL_MAX);
    }
}

void decay_advance(struct decay *decay, struct facilities *facilities, double time)
{
    const double faded = decay_faded(decay, facilities, time);
    size_t n_faded = 0;
    for (size_t i = 0; i < facilities->n; i++)
        n_faded += facilities->times[i] <= faded;
    if ((double)n_faded > DROPPED_SHARE * facilities->n) {
        for (size_t i = 0; i < facilities->n; i++)
            if (facilities->times[i] <= faded)
                facilities->weights[i] = 0;
        table_compact(facilities);
    }
    facilities_reweigh(facilities, 0, decay_between(decay, decay->landmark, time));
    decay->landmark = time;
    decay->present = fmax(decay->present, time);
}
