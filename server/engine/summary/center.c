/* Streaming k-center, after the doubling algorithm of Charikar, Chekuri, Feder and Motwani (1997).
 *
 * Each facility has a ball that holds all its members. A point joins a facility whose ball can take
 * it in without growing past a threshold, and otherwise opens one. Nothing is left to chance, and
 * weights play no part. The threshold is kept as the opening cost.
 *
 * Where the paper doubles the threshold, we merge the pairs with the smallest united balls, and
 * raise it only to the largest of those. */
#include "engine/base/array.h"
#include "engine/search/finder.h"
#include "engine/summary/balls.h"
#include "engine/summary/online.h"
#include "engine/summary/ward.h"

/* A ball this many times the threshold takes no more points, so that under decay it can fade. */
#define OUTSIZED 2.0
#define SCAN_CHUNK 128

static bool takes(const struct online *online, size_t facility, double dist_sq)
{
    const double radius = online->base.facilities.radii[facility];
    const double threshold = online->opening_cost;
    const double range = radius > threshold ? radius : 2 * threshold - radius;
    return radius <= OUTSIZED * threshold && dist_sq <= range * range;
}

/* The nearest facility that takes the row, or the number of facilities. */
static uint32_t find_taker(const struct online *online, struct rows row)
{
    const struct facilities *facilities = &online->base.facilities;
    struct match best = {.nearest = facilities->n, .dist_sq = INFINITY};
    for (uint32_t first = 0; first < facilities->n; first += SCAN_CHUNK) {
        double dist_sq[SCAN_CHUNK];
        const struct selection poles = {.values = ball_pole(facilities, first),
                                        .stride = facilities->dims,
                                        .n = size_min(SCAN_CHUNK, facilities->n - first),
                                        .divisors = facilities->divisors};
        kernels()->measure_from(row, &poles, dist_sq);
        for (uint32_t i = 0; i < poles.n; i++)
            if (dist_sq[i] < best.dist_sq && takes(online, first + i, dist_sq[i]))
                best = (struct match){.nearest = first + i, .dist_sq = dist_sq[i]};
    }
    return best.nearest;
}

static bool join(struct online *online, const struct arrival *arrival, uint32_t target)
{
    struct facilities *facilities = &online->base.facilities;
    if (arrival->weight == 0)
        return true;
    const double *pole = ball_pole(facilities, target);
    if (!takes(online, target, facilities_dist_sq(facilities, arrival->row, pole)))
        target = find_taker(online, arrival->row);
    if (target == facilities->n)
        return false;
    facilities_absorb(facilities, target, arrival);
    return true;
}

static int consolidate(struct online *online, uint32_t goal, uint64_t row)
{
    (void)row;
    struct facilities *facilities = &online->base.facilities;
    double dearest;
    const struct reduction reduction = {goal, INFINITY, decay_stale(&online->base.decay)};
    int error = ward_reduce(facilities, &online->index, reduction, &dearest);
    online->opening_cost = fmax(online->opening_cost, dearest);
    return error;
}

static const struct policy policy = {.reduce = consolidate, .join = join};
const struct method method_center = ONLINE_METHOD(&policy);
