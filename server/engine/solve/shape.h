/* Two tests of a k-means clustering whose points are assigned, by which k is chosen. Both allow for
 * what chance does to a small sample. */
#ifndef SHOAL_ENGINE_SHAPE_H
#define SHOAL_ENGINE_SHAPE_H

#include "engine/solve/clustering.h"

/* Whether every two centers are `separation` times their clusters' summed deviations apart, along
 * the line that joins them. Needs k <= MODEL_MAX_CURVE. */
bool shape_stands_apart(const struct clustering *clustering, double separation);

/* Whether a cluster's skewness passes `skew` on the line from its center to any of `targets`. A
 * Gaussian or a box has none in any direction. */
bool shape_is_lopsided(const struct clustering *clustering, uint32_t cluster, struct rows targets,
                       double skew);

#endif
