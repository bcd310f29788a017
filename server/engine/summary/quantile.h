#ifndef SHOAL_ENGINE_QUANTILE_H
#define SHOAL_ENGINE_QUANTILE_H

#include <stddef.h>

struct sample {
    double value, weight;
};

/* The smallest value that has at most `tail` of weight above it, among n > 0 samples without NaN.
 * Reorders them. Takes linear time on average. */
double quantile_below_tail(struct sample *samples, size_t n, double tail);

#endif
