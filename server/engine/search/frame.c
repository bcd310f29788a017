#include "engine/search/frame.h"

#include <errno.h>
#include <float.h>
#include <math.h>

#include "engine/base/array.h"

/* A frame only has to be roughly central, so the medians are those of a few evenly spaced points.
 */
#define SAMPLE 15

/* Sorts by insertion. */
static double median(double *values, size_t n)
{
    for (size_t i = 1; i < n; i++) {
        double value = values[i];
        size_t place = i;
        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
    return values[n / 2];
}

int frame_fit_scales(struct frame *frame, const double *divisors, uint32_t dims)
{
    free(frame->scales);
    frame->scales = divisors ? array_new(dims, sizeof(double)) : NULL;
    for (uint32_t dim = 0; frame->scales && dim < dims; dim++)
        frame->scales[dim] = fmin(frame->scale / divisors[dim], DBL_MAX);
    return divisors && !frame->scales ? -ENOMEM : 0;
}

int frame_fit(struct frame *frame, const struct selection *points, uint32_t dims)
{
    if (!array_resize(&frame->origin, dims, sizeof(double)))
        return -ENOMEM;

    const size_t n = size_min(points->n, SAMPLE);
    const double *sample[SAMPLE];
    double values[SAMPLE] = {0};
    for (size_t i = 0; i < n; i++)
        sample[i] = points->values + (2 * i + 1) * points->n / (2 * n) * points->stride;
    for (uint32_t dim = 0; dim < dims; dim++) {
        for (size_t i = 0; i < n; i++)
            values[i] = sample[i][dim];
        frame->origin[dim] = median(values, n);
    }

    size_t n_apart = 0;
    for (size_t i = 0; i < n; i++) {
        double dist_sq =
            kernels_scaled_dist_sq(rows_of(sample[i], dims, 1), frame->origin, points->divisors);
        if (dist_sq > 0)
            values[n_apart++] = dist_sq;
    }
    double scale = n_apart ? ldexp(1, -ilogb(median(values, n_apart)) / 2) : 1;
    frame->scale = fmin(fmax(scale, 1 / FRAME_MAX_SCALE), FRAME_MAX_SCALE);
    return frame_fit_scales(frame, points->divisors, dims);
}

void frame_fini(struct frame *frame)
{
    free(frame->origin);
    free(frame->scales);
    *frame = (struct frame){0};
}

float *frame_new_points(uint32_t dims, size_t n)
{
    return reallocarray(NULL, n * dims + KERNEL_PADDING, sizeof(float));
}
