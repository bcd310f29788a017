/* Quickselect (Hoare 1961), weighted. */
#include "engine/summary/quantile.h"

#include <stdbool.h>

#include "engine/base/random.h"

/* Moves the samples above the pivot, or equal to it, to the front. Counts and weighs them. */
static inline size_t gather(struct sample *samples, size_t n, double pivot, bool equal,
                            double *weight)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++) { /* without a branch, which would be a coin toss */
        const struct sample sample = samples[i];
        samples[i] = samples[count];
        samples[count] = sample;
        count += equal ? sample.value == pivot : sample.value > pivot;
    }
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += samples[i].weight;
    *weight = total;
    return count;
}

double quantile_below_tail(struct sample *samples, size_t n, double tail)
{
    for (;;) {
        const double pivot = samples[random_mix(n) % n].value;
        double above, equal;
        const size_t n_above = gather(samples, n, pivot, false, &above);
        if (n_above > 0 && above > tail) {
            n = n_above;
            continue;
        }
        const size_t n_past = n_above + gather(samples + n_above, n - n_above, pivot, true, &equal);
        if (n_past == n || above + equal > tail)
            return pivot;
        tail -= above + equal;
        samples += n_past;
        n -= n_past;
    }
}
