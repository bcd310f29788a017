/* Rejects the rows of a batch whose values, weights or times are unfit. */
#include <math.h>
#include <stdlib.h>

#include "base/failure.h"
#include "sessions/batch.h"

#define MAX_SECONDS_AHEAD 300

struct screen {
    struct batch *batch;
    const double *minima, *maxima; /* NULL without ranges */
    double arrival;
    double present; /* rises with each good row, so that it does not matter where batches end */
    double max_age;
};

static bool is_weight(double weight)
{
    return weight >= 0 && weight <= ROWS_MAX_MAGNITUDE;
}

static uint32_t check_time(struct screen *screen, double *time)
{
    if (!(fabs(*time) <= ROWS_MAX_MAGNITUDE))
        return fault_make(FAULT_TIME, 0);
    if (*time > screen->arrival + MAX_SECONDS_AHEAD)
        return fault_make(FAULT_FUTURE, 0);
    if (*time > screen->arrival)
        *time = screen->arrival;
    if (screen->present - *time > screen->max_age)
        return fault_make(FAULT_TOO_OLD, 0);
    if (*time > screen->present)
        screen->present = *time;
    return 0;
}

static bool is_within(const struct screen *screen, double value, uint32_t dim)
{
    return (value >= screen->minima[dim]) & (value <= screen->maxima[dim]);
}

/* Whether no time needs a closer look, as in a batch that is in order: none is ahead of the arrival
 * or past the last, and none is too old for that. Unlike check_time, no row waits for another. */
static bool are_times_plain(const struct screen *screen)
{
    const double *times = screen->batch->times;
    const size_t n = screen->batch->rows.n;
    const double last = fmax(screen->present, times[n - 1]);
    const double earliest = fmax(last - screen->max_age, -ROWS_MAX_MAGNITUDE);
    const double latest = fmin(last, screen->arrival);
    int64_t odd = 0;
    for (size_t i = 0; i < n; i++)
        odd |= !((times[i] > earliest) & (times[i] <= latest));
    return !odd;
}

/* The quick test that spares a clean batch the sifting. It works on a copy of the screen. */
static bool is_fit(struct screen screen)
{
    struct batch *batch = screen.batch;
    const struct rows rows = batch->rows;
    bool fit = rows.n == 0 || rows_count_valid(rows) == rows.n;
    for (size_t i = 0; fit && batch->weights && i < rows.n; i++)
        fit = is_weight(batch->weights[i]);
    bool check_times = batch->times && rows.n > 0 && !are_times_plain(&screen);
    for (size_t i = 0; fit && check_times && i < rows.n; i++)
        fit = !check_time(&screen, &batch->times[i]);
    for (size_t i = 0; fit && screen.minima && i < rows.n; i++)
        for (uint32_t dim = 0; dim < rows.dims; dim++)
            fit &= is_within(&screen, rows_at(rows, i, dim), dim);
    return fit;
}

static uint32_t diagnose(struct screen *screen, size_t index)
{
    struct batch *batch = screen->batch;
    for (uint32_t dim = 0; dim < batch->rows.dims; dim++) {
        double value = rows_at(batch->rows, index, dim);
        if (!isfinite(value))
            return fault_make(FAULT_NOT_FINITE, dim);
        if (fabs(value) > ROWS_MAX_MAGNITUDE)
            return fault_make(FAULT_MAGNITUDE, dim);
        if (screen->minima && !is_within(screen, value, dim))
            return fault_make(FAULT_RANGE, dim);
    }
    if (batch->weights && !is_weight(batch->weights[index]))
        return fault_make(FAULT_WEIGHT, 0);
    return batch->times ? check_time(screen, &batch->times[index]) : 0;
}

static void move_row(struct batch *batch, size_t from, size_t to)
{
    struct rows row = rows_slice(batch->rows, from, 1);
    memmove((char *)batch->owned + to * rows_bytes(row), row.values, rows_bytes(row));
    if (batch->weights)
        batch->weights[to] = batch->weights[from];
    if (batch->times)
        batch->times[to] = batch->times[from];
}

/* Goes through the rows one by one, closing up the matrix over those that it rejects. */
static bool sift(struct screen *screen)
{
    struct batch *batch = screen->batch;
    if (!batch->owned)
        batch->owned = malloc(rows_bytes(batch->rows));
    if (!batch->owned)
        return false;
    size_t kept = 0;
    for (size_t row = 0, index = 0; row < batch->n; row++) {
        if (!batch_is_good(batch, row))
            continue;
        uint32_t fault = diagnose(screen, index);
        if (!fault)
            move_row(batch, index, kept++);
        else if (!batch_reject(batch, row, fault))
            return false;
        index++;
    }
    batch->rows.values = batch->owned;
    batch->rows.n = kept;
    return true;
}

int batch_screen(struct batch *batch, const struct settings *settings, double arrival,
                 double present, struct error *error)
{
    double half_life = settings->summary.half_life;
    struct screen screen = {
        .batch = batch,
        .minima = settings->columns.minima,
        .maxima = settings->columns.maxima,
        .arrival = arrival,
        .present = present,
        .max_age = half_life > 0 ? SUMMARY_MAX_AGE_HALF_LIVES * half_life : INFINITY,
    };
    /* Rows without a time are never late, even if the server's clock has been set back. */
    batch->time = fmax(arrival, present);
    return is_fit(screen) || sift(&screen) ? 0 : error_no_memory(error);
}
