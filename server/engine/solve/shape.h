/* Tests of a k-means clustering whose points are assigned, by which k is chosen. They allow for
 * what chance does to a small sample, and need k <= MODEL_MAX_CURVE. */
#ifndef SHOAL_ENGINE_SHAPE_H
#define SHOAL_ENGINE_SHAPE_H

#include "engine/solve/clustering.h"

/* Whether every two centers are `separation` times their clusters' summed deviations apart, along
 * the line that joins them. */
bool shape_stands_apart(const struct clustering *clustering, double separation);

/* How many clusters are more than strays: heavy, or else tight and of several points. */
uint32_t shape_count_solid(const struct clustering *clustering);

/* Whether a cluster's skewness passes `skew` on the line from its center to any of `targets`. A
 * Gaussian or a box has none in any direction. */
bool shape_is_lopsided(const struct clustering *clustering, uint32_t cluster, struct rows targets,
                       double skew);

#endif
