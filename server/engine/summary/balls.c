#include "engine/summary/balls.h"

#include "engine/solve/score.h"

/* Covers the rounding of the distances that make up a reach. */
#define REACH_MARGIN (1 + 0x1p-32)

void ball_start(struct facilities *facilities, size_t i)
{
    const struct rows mean = facilities_row(facilities, i);
    facilities->radii[i] = 0;
    rows_read(mean, 0, ball_pole(facilities, i));
    if (facilities->divisors) {
        rows_read(mean, 0, ball_box(facilities, i));
        rows_read(mean, 0, ball_box(facilities, i) + facilities->dims);
    }
}

/* The radius is measured from where the pole lands, so it holds however coarsely that rounds. */
static void enclose(struct facilities *f, size_t i, struct rows other, double other_radius)
{
    double *pole = ball_pole(f, i);
    const double distance = sqrt(facilities_dist_sq(f, other, pole));
    if (distance + other_radius <= f->radii[i])
        return;
    const double growth = united_radius(f->radii[i], other_radius, distance) - f->radii[i];
    const double share = growth < distance ? growth / distance : 1;
    double moved_sq = 0;
    for (uint32_t dim = 0; dim < f->dims; dim++) {
        const double before = pole[dim];
        pole[dim] += share * (rows_at(other, 0, dim) - before);
        const double step = (pole[dim] - before) * (f->factors ? f->factors[dim] : 1);
        moved_sq += step * step;
    }
    f->radii[i] =
        fmax(f->radii[i] + sqrt(moved_sq), other_radius + sqrt(facilities_dist_sq(f, other, pole)));
}

static void widen_box(struct facilities *f, size_t i, struct rows corners)
{
    double *low = ball_box(f, i), *high = low + f->dims;
    for (uint32_t dim = 0; dim < f->dims; dim++) {
        const double least = rows_at(corners, 0, dim), most = rows_at(corners, corners.n - 1, dim);
        low[dim] = least < low[dim] ? least : low[dim];
        high[dim] = most > high[dim] ? most : high[dim];
    }
}

void ball_add_row(struct facilities *facilities, size_t i, struct rows row)
{
    enclose(facilities, i, row, 0);
    if (facilities->divisors)
        widen_box(facilities, i, row);
}

void ball_add_ball(struct facilities *facilities, size_t into, size_t from)
{
    struct facilities *f = facilities;
    enclose(f, into, rows_of(ball_pole(f, from), f->dims, 1), f->radii[from]);
    if (f->divisors)
        widen_box(f, into, rows_of(ball_box(f, from), f->dims, 2));
}

double ball_reach(const struct facilities *facilities, size_t i)
{
    const struct facilities *f = facilities;
    const double off_pole_sq = facilities_dist_sq(f, facilities_row(f, i), ball_pole(f, i));
    return saturated(REACH_MARGIN * (f->radii[i] + sqrt(off_pole_sq)));
}

/* The least of three bounds: the ball stretched by the largest ratio of divisors; the ball plus
 * what each stretched field can add; and the farthest corner of the box. */
double ball_rescaled_radius(const struct facilities *facilities, size_t i, const double *from,
                            const double *to)
{
    const double *pole = ball_pole(facilities, i), *low = ball_box(facilities, i);
    const double radius = facilities->radii[i], *high = low + facilities->dims;
    double stretch = 0, added_sq = 0, corner_sq = 0;
    for (uint32_t dim = 0; dim < facilities->dims; dim++) {
        const double divisor = to ? to[dim] : 1;
        const double extent = fmax(pole[dim] - low[dim], high[dim] - pole[dim]);
        const double before = extent / from[dim], after = extent / divisor;
        stretch = fmax(stretch, from[dim] / divisor);
        added_sq += fmax(0, after * after - before * before);
        corner_sq += after * after;
    }
    return fmin(stretch * radius, sqrt(fmin(radius * radius + added_sq, corner_sq)));
}

bool ball_is_sound(const struct facilities *facilities, size_t i)
{
    const struct facilities *f = facilities;
    return f->radii[i] >= 0 && isfinite(f->radii[i]) &&
           rows_are_means(rows_of(ball_pole(f, i), f->dims, 1)) &&
           (!f->divisors || rows_are_means(rows_of(ball_box(f, i), f->dims, 2)));
}
