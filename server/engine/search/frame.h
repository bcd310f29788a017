/* A frame carries points into float32 with little loss, whatever their offset and units: it
 * subtracts an origin and multiplies by a power of two, in double. */
#ifndef SHOAL_ENGINE_FRAME_H
#define SHOAL_ENGINE_FRAME_H

#include "engine/kernels/kernels.h"

/* Bounds the scale and its inverse, so that their squares are ordinary doubles. */
#define FRAME_MAX_SCALE 0x1p400

/* Starts zeroed. */
struct frame {
    double *origin;
    double scale;
    double *scales; /* the scale over each divisor; NULL without divisors */
};

/* Puts the origin at the median of n > 0 points, dimension by dimension, and their median distance
 * from it near 1, after their divisors. Ignores `picks`. Errors: ENOMEM. */
int frame_fit(struct frame *frame, const struct selection *points, uint32_t dims);
/* Derives `scales` from `scale`. `divisors` may be NULL. Errors: ENOMEM. */
int frame_fit_scales(struct frame *frame, const double *divisors, uint32_t dims);
void frame_fini(struct frame *frame);

/* Room for `n` projected points, to be released with free(). NULL if out of memory. */
float *frame_new_points(uint32_t dims, size_t n);

static inline void frame_project(const struct frame *frame, struct rows rows, float *out)
{
    if (frame->scales)
        kernels()->project_each(rows, frame->origin, frame->scales, out);
    else
        kernels()->project(rows, frame->origin, frame->scale, out);
}

#endif
