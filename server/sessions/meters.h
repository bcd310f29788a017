/* What the daemon has done since it started, counted as it goes. Any thread may read them. */
#ifndef SHOAL_SESSIONS_METERS_H
#define SHOAL_SESSIONS_METERS_H

#include <stdatomic.h>

#include "sessions/batch.h"

#define METERS_MAX_COMMANDS 48
#define METERS_CODES (1 - SHOAL_ESTORAGE)

#define HISTOGRAM_BOUNDS 12
extern const double histogram_bounds[HISTOGRAM_BOUNDS];

/* Of seconds. One thread writes to it, so it needs no locked instruction. */
struct histogram {
    _Atomic uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* up to each bound from the one before */
    _Atomic uint64_t nanoseconds;
};

void histogram_observe(struct histogram *histogram, double seconds);

/* Starts zeroed. */
struct meters {
    _Atomic uint64_t accepted;
    _Atomic uint64_t rejected[FAULT_REASONS];
    struct histogram commits;
    _Atomic uint64_t failed_commits;

    /* The loop's. */
    struct histogram calls[METERS_MAX_COMMANDS]; /* by the command's place in its table */
    uint64_t errors[METERS_CODES];               /* by the code, negated */
};

void meters_count_batch(struct meters *meters, const struct batch *batch);

#endif
