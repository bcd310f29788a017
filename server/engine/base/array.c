#include "engine/base/array.h"

#include <string.h>

#define CACHE_LINE 64

void *array_new(size_t n, size_t size)
{
    return calloc(size_max(n, 1), size);
}

bool array_resize(void *array, size_t n, size_t size)
{
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, size_max(n, 1), size);
    if (items)
        memcpy(array, &items, sizeof items);
    return items != NULL;
}

bool array_resize_aligned(void *array, size_t n_kept, size_t n, size_t size)
{
    void *items = aligned_alloc(CACHE_LINE, size_round_up(size_max(n * size, 1), CACHE_LINE));
    if (!items)
        return false;
    void *old;
    memcpy(&old, array, sizeof old);
    if (n_kept)
        memcpy(items, old, n_kept * size);
    free(old);
    memcpy(array, &items, sizeof items);
    return true;
}

double array_sum(const double *values, size_t n)
{
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += values[i];
    return total;
}

size_t array_argmin(const double *values, size_t n)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (values[i] < values[best])
            best = i;
    return best;
}

size_t array_argmax(const double *values, size_t n)
{
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}
