/* Heap arrays, all released with free(). An array of no items is not NULL. */
#ifndef SHOAL_ENGINE_ARRAY_H
#define SHOAL_ENGINE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

/* Zeroed. NULL if out of memory. */
void *array_new(size_t n, size_t size);

/* `array` is the address of a pointer, which is left alone if memory runs out. */
bool array_resize(void *array, size_t n, size_t size);

/* Likewise for an array that starts on a cache line. Its first `n_kept` items are carried over. */
bool array_resize_aligned(void *array, size_t n_kept, size_t n, size_t size);

static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t size_round_up(size_t n, size_t multiple)
{
    return (n + multiple - 1) / multiple * multiple;
}

double array_sum(const double *values, size_t n);

/* The first of the smallest, or of the largest, of n > 0 values. */
size_t array_argmin(const double *values, size_t n);
size_t array_argmax(const double *values, size_t n);

#endif
