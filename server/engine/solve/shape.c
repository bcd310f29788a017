#include "engine/solve/shape.h"

#include "engine/base/array.h"
#include "engine/solve/model.h"

/* The squared gap between two means must pass its expectation under chance this many times, and
 * more often in the smallest samples. */
#define GAP_CONFIDENCE 10
/* Among more distinct points than this, clusters must average two. Otherwise the steps of a coarse
 * sensor would each be one. */
#define FEW_POINTS 8
/* A cluster is solid with this share of the weight, or with this count and a radius at most this
 * many times that of the heaviest. */
#define SOLID_SHARE 0.01
#define SOLID_COUNT 4
#define SOLID_RADII 2

/* The weight of one observation: 1, unless most points are lighter. */
static double observation_weight(const struct cloud *cloud)
{
    size_t n_light = 0;
    double light = 0;
    for (size_t i = 0; i < cloud->n; i++) {
        n_light += cloud->weights[i] < 1;
        light += cloud->weights[i] < 1 ? cloud->weights[i] : 0;
    }
    return 2 * n_light > cloud->n ? light / (double)n_light : 1;
}

struct tally {
    double weight, spread, count;
};

/* Tallies each cluster, and returns the total. */
static struct tally tally_clusters(const struct clustering *clustering, struct tally *tallies)
{
    const struct cloud *cloud = clustering->cloud;
    const double unit = observation_weight(cloud);
    struct tally total = {0};
    for (size_t i = 0; i < cloud->n; i++) {
        const double weight = clustering->weights[i];
        const double spread =
            weight * (clustering->dist_sq[i] + cloud->spreads[i] / cloud->weights[i]);
        const double count = fmax(1, fmin(cloud->weights[i] / unit, 1e18));
        struct tally *sums[] = {&tallies[clustering->nearest[i]], &total};
        for (size_t j = 0; j < 2; j++)
            *sums[j] = (struct tally){sums[j]->weight + weight, sums[j]->spread + spread,
                                      sums[j]->count + count};
    }
    return total;
}

static double radius_of_tally(struct tally tally)
{
    return sqrt(tally.spread / tally.weight);
}

uint32_t shape_count_solid(const struct clustering *clustering)
{
    struct tally tallies[MODEL_MAX_CURVE] = {0};
    const struct tally total = tally_clusters(clustering, tallies);
    const double usual = radius_of_tally(tallies[array_argmax(clustering->masses, clustering->k)]);
    uint32_t n = 0;
    for (const struct tally *own = tallies; own < tallies + clustering->k; own++)
        n += own->weight >= SOLID_SHARE * total.weight ||
             (own->count >= SOLID_COUNT && radius_of_tally(*own) <= SOLID_RADII * usual);
    return n;
}

static double gap_sq_between(const struct clustering *clustering, const double *a, const double *b)
{
    return kernels_scaled_dist_sq(rows_of(a, clustering->points.dims, 1), b,
                                  clustering->finder.divisors);
}

struct moments {
    double variance, third;
};

/* Of a cluster about its center, on the line to `target`, in `unit`s. A group's own spread counts
 * as the same in every direction. */
static struct moments moments_towards(const struct clustering *clustering, uint32_t cluster,
                                      const double *target, double unit)
{
    const struct cloud *cloud = clustering->cloud;
    const double *center = clustering_center(clustering, cluster);
    const double gap = sqrt(gap_sq_between(clustering, center, target));
    struct moments moments = {0};
    for (size_t i = 0; gap > 0 && i < cloud->n; i++) {
        if (clustering->nearest[i] != cluster)
            continue;
        const double *point = clustering_point(clustering, i);
        double along = 0;
        for (size_t dim = 0; dim < cloud->dims; dim++) {
            const double product = (point[dim] - center[dim]) * (target[dim] - center[dim]);
            along +=
                cloud->divisors ? product / cloud->divisors[dim] / cloud->divisors[dim] : product;
        }
        along = along / gap / unit;
        const double share = clustering->weights[i] / clustering->masses[cluster];
        const double blur = cloud->spreads[i] / cloud->weights[i] / cloud->dims / unit / unit;
        moments.variance += share * (along * along + blur);
        moments.third += share * along * (along * along + 3 * blur);
    }
    return moments;
}

static double deviation_towards(const struct clustering *clustering, uint32_t from, uint32_t to)
{
    return sqrt(moments_towards(clustering, from, clustering_center(clustering, to), 1).variance);
}

bool shape_stands_apart(const struct clustering *clustering, double separation)
{
    const struct clustering *c = clustering;
    struct tally tallies[MODEL_MAX_CURVE] = {0};
    const struct tally total = tally_clusters(c, tallies);
    const size_t n = c->points.n;
    if (c->k > 1 && 2.0 * c->k > (n > FEW_POINTS ? (double)n : total.count))
        return false;
    const double freedom = total.count - c->k;
    const double noise_sq = total.spread / total.weight * total.count / freedom;
    const double confidence = GAP_CONFIDENCE * (1 + 4 / freedom);

    for (uint32_t a = 0; a < c->k; a++) {
        for (uint32_t b = 0; b < a; b++) {
            const struct tally p = tallies[a], q = tallies[b];
            const double gap_sq =
                gap_sq_between(c, clustering_center(c, a), clustering_center(c, b));
            const double sure_sq = gap_sq - confidence * noise_sq * (1 / p.count + 1 / q.count);
            if (!(sure_sq > 0))
                return false;
            /* No deviation is above the radius, which is known already. */
            const double room = sqrt(sure_sq) / separation;
            if (room < radius_of_tally(p) + radius_of_tally(q) &&
                room < deviation_towards(c, a, b) + deviation_towards(c, b, a))
                return false;
        }
    }
    return true;
}

bool shape_is_lopsided(const struct clustering *clustering, uint32_t cluster, struct rows targets,
                       double skew)
{
    struct tally tallies[MODEL_MAX_CURVE] = {0};
    tally_clusters(clustering, tallies);
    const struct tally own = tallies[cluster];
    const double radius = radius_of_tally(own);
    /* A sample's skewness has variance 6 / n, and the targets lean towards its largest. */
    const double chance = sqrt(6 * (16.0 + 2 * targets.dims) / own.count);
    for (size_t i = 0; radius > 0 && i < targets.n; i++) {
        const double *target = rows_slice(targets, i, 1).values;
        const struct moments moments = moments_towards(clustering, cluster, target, radius);
        if (fabs(moments.third) > (skew + chance) * pow(moments.variance, 1.5))
            return true;
    }
    return false;
}
