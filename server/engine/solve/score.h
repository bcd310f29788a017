/* A score is a distance in units of the cluster's radius. */
#ifndef SHOAL_ENGINE_SCORE_H
#define SHOAL_ENGINE_SCORE_H

#include <float.h>
#include <math.h>
#include <stdint.h>

/* The radius, with a floor for clusters that have none: a millionth of the radius pooled over all
 * clusters or, when that is 0 too, the precision of the center's coordinates. */
static inline double score_unit(double radius, double pooled_radius, const double *center,
                                uint32_t dims)
{
    double unit = fmax(radius, 1e-6 * pooled_radius);
    if (unit > 0)
        return unit;
    for (uint32_t dim = 0; dim < dims; dim++)
        unit = fmax(unit, DBL_EPSILON * fabs(center[dim]));
    return unit > 0 ? unit : DBL_EPSILON;
}

/* Sums of weight * dist_sq can overflow at the largest inputs; what we report stays finite. */
static inline double saturated(double value)
{
    return value < DBL_MAX ? value : DBL_MAX;
}

static inline double score_of(double distance, double unit)
{
    return saturated(distance / unit);
}

static inline double radius_of(double spread, double weight)
{
    return sqrt(saturated(spread / weight));
}

#endif
