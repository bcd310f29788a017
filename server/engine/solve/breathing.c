/* Breathing k-means (Fritzke 2020): a local search that moves centers over long distances.
 *
 * A breath adds m centers, descends, removes the m whose loss would cost least, and descends again.
 * It is kept if the cost fell; otherwise the next breath is shallower.
 *
 * Fritzke adds centers beside those with the largest error. We draw them by greedy k-means++, which
 * also finds far, light groups, and makes a second try differ from the first. */
#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/solve/clustering.h"

#define TRIALS 4

static const struct descent after_inhaling = {1e-2, .max_rounds = 4, .transfers = true,
                                              .ball_steps = 8};
static const struct descent after_exhaling = {1e-3, .max_rounds = 12, .transfers = true,
                                              .ball_steps = 16};

/* The center nearest to another. */
static uint32_t neighbour_of(const struct clustering *clustering, size_t center)
{
    const uint32_t dims = clustering->points.dims;
    const struct selection all = clustering_centers(clustering, NULL, clustering->k);
    struct match match = finder_scan(rows_of(clustering_center(clustering, center), dims, 1), &all);
    return match.nearest == center ? match.runner_up : match.nearest;
}

/* A center's utility is what its points would pay more at their runners-up; for k-center, the most
 * that one would pay there. */
static void sum_utilities(const struct clustering *clustering, double *utilities)
{
    const struct clustering *c = clustering;
    for (size_t i = 0; i < c->points.n; i++) {
        const double now =
            c->objective == OBJECTIVE_CENTER ? 0 : clustering_loss(c, i, c->dist_sq[i]);
        const double rise = clustering_loss(c, i, c->runner_up_dist_sq[i]) - now;
        utilities[c->nearest[i]] = clustering_combine(c, utilities[c->nearest[i]], rise);
    }
}

/* Two centers that share a group both look useless, so a removal protects the nearest neighbour. */
int clustering_exhale(struct clustering *clustering, uint32_t k)
{
    struct clustering *c = clustering;
    double *utilities = array_new(c->k, sizeof(double));
    bool *removed = array_new(c->k, sizeof(bool));
    int error = utilities && removed ? 0 : -ENOMEM;
    if (!error) {
        sum_utilities(c, utilities);
        for (uint32_t left = c->k; left > k; left--) {
            size_t least = array_argmin(utilities, c->k);
            removed[least] = true;
            utilities[least] = utilities[neighbour_of(c, least)] = INFINITY;
        }
        for (size_t from = 0, to = 0; from < c->k; from++)
            if (!removed[from])
                memmove(clustering_center(c, to++), clustering_center(c, from),
                        clustering_bytes(c, 1));
        c->k = k;
    }
    free(utilities);
    free(removed);
    return error ? error : clustering_assign(c);
}

static int take_breath(struct clustering *clustering, uint32_t depth)
{
    const uint32_t k = clustering->k;
    int error = clustering_seed(clustering, k + depth, TRIALS);
    if (!error)
        error = clustering_descend(clustering, after_inhaling);
    if (!error)
        error = clustering_exhale(clustering, k);
    return error ? error : clustering_descend(clustering, after_exhaling);
}

int clustering_breathe(struct clustering *clustering, struct breathing breathing)
{
    const uint32_t k = clustering->k;
    double *best = array_new(k, clustering_bytes(clustering, 1));
    if (!best)
        return -ENOMEM;

    int error = 0;
    unsigned patience = breathing.patience;
    while (!error && patience > 0 && clustering->cost > 0 &&
           clustering->work < clustering->work_limit) {
        const double before = clustering->cost;
        const uint32_t depth = 1 + (breathing.depth * patience - 1) / breathing.patience;
        memcpy(best, clustering->centers, clustering_bytes(clustering, k));
        error = take_breath(clustering, depth);
        if (!error && clustering->cost >= before * (1 - breathing.min_gain)) {
            error = clustering_load(clustering, best, k);
            patience--;
        }
    }
    free(best);
    return error;
}
