/* For OBJECTIVE_CENTER, each facility has a ball that holds all its members. Its middle, the pole,
 * is not the mean: a mean wanders with the weights, and a bound around it would only ever loosen.
 *
 * If distances are scaled there is also a bounding box, which keeps the ball tight when the
 * divisors change. */
#ifndef SHOAL_ENGINE_BALLS_H
#define SHOAL_ENGINE_BALLS_H

#include "engine/summary/facilities.h"

static inline double *ball_pole(const struct facilities *facilities, size_t i)
{
    return facilities->poles + i * facilities->dims;
}

/* The lowest value of each field, then the highest. */
static inline double *ball_box(const struct facilities *facilities, size_t i)
{
    return facilities->boxes + 2 * i * facilities->dims;
}

/* As facilities_select, for the poles. */
static inline struct selection balls_select(const struct facilities *facilities,
                                            const uint32_t *picks, size_t n)
{
    return (struct selection){facilities->poles, facilities->dims, picks, n, facilities->divisors};
}

/* The radius of the smallest ball around two balls. */
static inline double united_radius(double a, double b, double distance)
{
    const double larger = a > b ? a : b, spanning = (a + b + distance) / 2;
    return larger > spanning ? larger : spanning;
}

/* For a facility whose one member is its mean. */
void ball_start(struct facilities *facilities, size_t i);
void ball_add_row(struct facilities *facilities, size_t i, struct rows row);
void ball_add_ball(struct facilities *facilities, size_t into, size_t from);

/* A bound on the distance from the facility's mean to any member. */
double ball_reach(const struct facilities *facilities, size_t i);

/* A radius that holds under the divisors `to`, which may be NULL, for a ball of a scaled table that
 * was measured under `from`. */
double ball_rescaled_radius(const struct facilities *facilities, size_t i, const double *from,
                            const double *to);

bool ball_is_sound(const struct facilities *facilities, size_t i);

#endif
