/* Lloyd's algorithm (1982), with Hartigan's transfers (1975).
 *
 * A round moves each center to the weighted mean of its points, and assigns the points again. That
 * stalls early on a summary, whose points are few and heavy: each holds its own center close. So a
 * round may also transfer a point of weight w from cluster a to b when, with both means following,
 *
 *     W_b / (W_b + w) |x - c_b|^2  <  W_a / (W_a - w) |x - c_a|^2.
 *
 * Hartigan tries every b; we try the runner-up. Neither step raises the cost. */
#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/clustering.h"

#define NO_POINT UINT32_MAX
/* Taking out a point that is nearly all of its cluster would leave a mean of rounding errors. */
#define MIN_SHARE_LEFT 1e-6

/* An empty cluster takes the costliest point, if any point has a cost. */
static void fill_empty_clusters(struct clustering *clustering)
{
    struct clustering *c = clustering;
    for (uint32_t cluster = 0; cluster < c->k; cluster++) {
        if (c->masses[cluster] > 0)
            continue;
        size_t costliest = 0;
        for (size_t i = 1; i < c->points.n; i++)
            if (c->weights[i] * c->dist_sq[i] > c->weights[costliest] * c->dist_sq[costliest])
                costliest = i;
        if (c->dist_sq[costliest] == 0)
            return;
        c->nearest[costliest] = cluster;
        c->dist_sq[costliest] = 0;
    }
}

/* Sums offsets from a cluster's first point, so that a large common offset costs no precision and
 * a lone point is its own mean exactly. `firsts` and `sums` are scratch, for each cluster. */
static void move_to_means(struct clustering *clustering, uint32_t *firsts, double *sums)
{
    struct clustering *c = clustering;
    const struct kernels *kernel = kernels();
    const uint32_t dims = c->points.dims;
    memset(firsts, 0xff, c->k * sizeof *firsts);
    memset(sums, 0, clustering_bytes(c, c->k));
    memset(c->masses, 0, c->k * sizeof(double));

    for (size_t i = 0; i < c->points.n; i++) {
        size_t cluster = c->nearest[i];
        if (firsts[cluster] == NO_POINT)
            firsts[cluster] = (uint32_t)i;
        c->masses[cluster] += c->weights[i];
        kernel->add_offset(sums + cluster * dims, c->weights[i], clustering_point(c, i),
                           clustering_point(c, firsts[cluster]), dims);
    }
    for (size_t cluster = 0; cluster < c->k; cluster++) {
        if (firsts[cluster] == NO_POINT)
            continue;
        const double *first = clustering_point(c, firsts[cluster]);
        double *center = clustering_center(c, cluster);
        for (size_t dim = 0; dim < dims; dim++)
            center[dim] = first[dim] + sums[cluster * dims + dim] / c->masses[cluster];
    }
}

static bool transfer_pays(const struct clustering *clustering, size_t i, double from_dist_sq,
                          double to_dist_sq)
{
    const double weight = clustering->weights[i];
    const double from = clustering->masses[clustering->nearest[i]];
    const double to = clustering->masses[clustering->runner_up[i]];
    return to / (to + weight) * to_dist_sq * (from - weight) < from * from_dist_sq &&
           from - weight > MIN_SHARE_LEFT * from;
}

/* Adds a point to a cluster or, with a negative weight, takes it out. */
static void shift_mean(struct clustering *clustering, uint32_t cluster, size_t i, double weight)
{
    double *center = clustering_center(clustering, cluster);
    clustering->masses[cluster] += weight;
    kernels()->add_offset(center, weight / clustering->masses[cluster],
                          clustering_point(clustering, i), center, clustering->points.dims);
}

/* The distances of the last assignment pick the candidates; fresh ones decide. */
static void transfer_points(struct clustering *clustering)
{
    struct clustering *c = clustering;
    for (size_t i = 0; i < c->points.n; i++) {
        const uint32_t pair[] = {c->nearest[i], c->runner_up[i]};
        if (pair[0] == pair[1] || !transfer_pays(c, i, c->dist_sq[i], c->runner_up_dist_sq[i]))
            continue;
        double dist_sq[2];
        const struct selection centers = clustering_centers(c, pair, 2);
        kernels()->measure_from(rows_slice(c->points, i, 1), &centers, dist_sq);
        if (transfer_pays(c, i, dist_sq[0], dist_sq[1])) {
            shift_mean(c, pair[0], i, -c->weights[i]);
            shift_mean(c, pair[1], i, c->weights[i]);
        }
    }
}

int clustering_descend(struct clustering *clustering, struct descent descent)
{
    uint32_t *firsts = array_new(clustering->k, sizeof(uint32_t));
    double *sums = array_new(clustering->k, clustering_bytes(clustering, 1));
    int error = firsts && sums ? 0 : -ENOMEM;

    for (unsigned round = 0; !error && round < descent.max_rounds; round++) {
        const double before = clustering->cost;
        fill_empty_clusters(clustering);
        move_to_means(clustering, firsts, sums);
        if (descent.transfers)
            transfer_points(clustering);
        error = clustering_assign(clustering);
        if (clustering->cost >= before * (1 - descent.tolerance))
            break;
    }
    free(firsts);
    free(sums);
    return error;
}
