/* How the steps of clustering.h are put together for a given k, and how much work each gets.
 *
 * A cold search seeds, descends and breathes, several times over if the problem is small. A warm
 * one starts from the centers that there are and breathes in proportion to what is new, but always
 * a little: over a long series that is what lets centers follow a drifting stream. */
#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/clustering.h"

/* Another cold start is made while the work so far is below this. */
#define RESTART_WORK 3e8
#define MAX_STARTS 8

#define COLD_PATIENCE 32
#define WARM_PATIENCE 2
#define MIN_GAIN 2e-4

static const struct descent rough = {1e-3, .max_rounds = 20, .transfers = true, .ball_steps = 16};

uint32_t clustering_breath_depth(uint32_t k)
{
    return (uint32_t)size_min(k, 2 + k / 16);
}

/* Ends on Lloyd's steps alone, which leave each center in the middle of the points nearest to it.
 * A mean is reached in one step, a median only in the limit. */
static int settle(struct clustering *clustering)
{
    const bool median = clustering->objective == OBJECTIVE_MEDIAN;
    const struct descent fine = {median ? 1e-13 : 0, median ? 100 : 20, .ball_steps = 100};
    return clustering_descend(clustering, fine);
}

int clustering_search(struct clustering *clustering, uint32_t k, double novelty)
{
    int error = 0;
    if (clustering->k < k)
        error = clustering_seed(clustering, k, clustering_seed_trials(clustering, k));
    if (!error)
        error = clustering_descend(clustering, rough);
    if (!error && clustering->k > 1) {
        const unsigned patience =
            WARM_PATIENCE + (unsigned)(novelty * (COLD_PATIENCE - WARM_PATIENCE));
        const struct breathing breathing = {clustering_breath_depth(clustering->k), patience,
                                            MIN_GAIN};
        error = clustering_breathe(clustering, breathing);
    }
    return error ? error : settle(clustering);
}

int clustering_search_cold(struct clustering *clustering, uint32_t k)
{
    double *best = array_new(k, clustering_bytes(clustering, 1));
    if (!best)
        return -ENOMEM;
    uint32_t best_k = 0;
    double lowest = INFINITY;

    int error = 0;
    for (unsigned start = 0; !error && start < MAX_STARTS; start++) {
        clustering->k = 0;
        error = clustering_search(clustering, k, 1);
        if (!error && clustering->cost < lowest) {
            lowest = clustering->cost;
            best_k = clustering->k;
            memcpy(best, clustering->centers, clustering_bytes(clustering, best_k));
        }
        if (k == 1 || lowest == 0 || clustering->work > RESTART_WORK)
            break;
    }
    if (!error)
        error = clustering_load(clustering, best, best_k);
    free(best);
    return error;
}
