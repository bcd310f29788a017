/* A score is a distance in units of the cluster's radius. */
#ifndef SHOAL_ENGINE_SCORE_H
#define SHOAL_ENGINE_SCORE_H

#include <float.h>
#include <math.h>

/* The score of any departure from a model whose radii are all 0. */
#define SCORE_WITHOUT_RADIUS 1e6

/* The radius, with a floor for clusters that have none: a millionth of the radius pooled over all
 * clusters. */
static inline double score_unit(double radius, double pooled_radius)
{
    return fmax(radius, 1e-6 * pooled_radius);
}

/* Sums of weight * dist_sq can overflow at the largest inputs; what we report stays finite. */
static inline double saturated(double value)
{
    return value < DBL_MAX ? value : DBL_MAX;
}

static inline double score_of(double distance, double unit)
{
    if (unit == 0)
        return distance > 0 ? SCORE_WITHOUT_RADIUS : 0;
    return saturated(distance / unit);
}

static inline double radius_of(double spread, double weight)
{
    return sqrt(saturated(spread / weight));
}

#endif
