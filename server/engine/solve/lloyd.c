/* Lloyd's algorithm (1982), with Hartigan's transfers (1975).
 *
 * A round moves each center to the best place for its points, and assigns the points again. For
 * means that stalls early on a summary, whose points are few and heavy: each holds its own center
 * close. So a round may also transfer a point of weight w from cluster a to b when, with both means
 * following,
 *
 *     W_b / (W_b + w) |x - c_b|^2  <  W_a / (W_a - w) |x - c_a|^2.
 *
 * Hartigan tries every b; we try the runner-up. Neither step raises the cost. */
#include "engine/solve/clustering.h"

/* Taking out a point that is nearly all of its cluster would leave a mean of rounding errors. */
#define MIN_SHARE_LEFT 1e-6

/* An empty cluster takes the costliest point, if any point has a cost. Returns whether one did,
 * which leaves the masses stale. */
static bool fill_empty_clusters(struct clustering *clustering)
{
    struct clustering *c = clustering;
    bool refilled = false;
    for (uint32_t cluster = 0; cluster < c->k; cluster++) {
        if (c->masses[cluster] > 0)
            continue;
        const size_t costliest = clustering_costliest(c);
        if (costliest == c->points.n)
            break;
        refilled = true;
        c->nearest[costliest] = cluster;
        c->dist_sq[costliest] = 0;
        memcpy(clustering_center(c, cluster), clustering_point(c, costliest),
               clustering_bytes(c, 1));
    }
    return refilled;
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
    int error = 0;
    for (unsigned round = 0; !error && round < descent.max_rounds; round++) {
        const double before = clustering->cost;
        const bool refilled = fill_empty_clusters(clustering);
        error = clustering_recenter(clustering, descent.ball_steps);
        if (!error && descent.transfers && !refilled && clustering->objective == OBJECTIVE_MEANS)
            transfer_points(clustering);
        if (!error)
            error = clustering_assign(clustering);
        if (clustering->cost >= before * (1 - descent.tolerance))
            break;
    }
    return error;
}
