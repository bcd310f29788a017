/* How the members of a cluster draw its center to their mean, or a step towards their median.
 *
 * For the mean each pulls with its weight w. For the geometric median each pulls with w / D
 * (Weiszfeld 1937), except those at the anchor, the point from which offsets are taken: they hold
 * the center back with their weight (Vardi and Zhang 2000). So a median at a member is found
 * exactly. Neither step raises the cost. */
#ifndef SHOAL_ENGINE_PULL_H
#define SHOAL_ENGINE_PULL_H

#include <math.h>

#include "engine/kernels/kernels.h"

/* The ball k-means step heeds the points within a third of the way to the next center. */
#define BALL_SHARE_SQ (1.0 / 9)

struct pull {
    double total; /* of the pulls */
    double held;  /* the weight that holds back */
};

/* `offsets` is the sum of pull * (member - anchor). `anchor` may be `center`. */
static inline void pull_center(struct pull pull, const double *offsets, const double *anchor,
                               const double *divisors, uint32_t dims, double *center)
{
    double share = 1;
    if (pull.held > 0) {
        double force_sq = 0;
        for (size_t dim = 0; dim < dims; dim++) {
            const double force = offsets[dim] / pull.held / (divisors ? divisors[dim] : 1);
            force_sq += force * force;
        }
        share = force_sq > 1 ? 1 - 1 / sqrt(force_sq) : 0;
    }
    for (size_t dim = 0; dim < dims; dim++)
        center[dim] = anchor[dim] + (pull.total > 0 ? share * offsets[dim] / pull.total : 0);
}

#endif
