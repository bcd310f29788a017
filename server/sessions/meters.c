#include "sessions/meters.h"

const double histogram_bounds[HISTOGRAM_BOUNDS] = {1e-5,  1e-4, 1e-3, 2.5e-3, 5e-3, 0.01,
                                                   0.025, 0.05, 0.1,  0.25,   1,    10};

static void add_alone(_Atomic uint64_t *counter, uint64_t amount)
{
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + amount,
                          memory_order_relaxed);
}

void histogram_observe(struct histogram *histogram, double seconds)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && seconds > histogram_bounds[bucket])
        bucket++;
    add_alone(&histogram->counts[bucket], 1);
    add_alone(&histogram->nanoseconds, (uint64_t)(1e9 * seconds));
}

void meters_count_batch(struct meters *meters, const struct batch *batch)
{
    meters->accepted += batch->rows.n;
    if (!batch->faults)
        return;
    uint64_t by_reason[FAULT_REASONS] = {0};
    for (size_t row = 0; row < batch->n; row++)
        by_reason[fault_reason(batch->faults[row])]++;
    for (enum fault_reason reason = 1; reason < FAULT_REASONS; reason++)
        meters->rejected[reason] += by_reason[reason];
}
