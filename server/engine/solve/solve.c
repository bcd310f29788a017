/* Weighted k-means on a cloud: how the steps of clustering.h are put together, and how much work
 * each gets.
 *
 * A cold solve seeds, descends and breathes, several times over if the problem is small. A warm one
 * starts from the previous centers and breathes in proportion to the weight that is new, but always
 * a little: over a long series that is what lets centers follow a drifting stream. */
#include "engine/solve/solve.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/clustering.h"
#include "engine/solve/score.h"

/* A search ends after this much work, or after MIN_PASSES over the points if that is more. */
#define WORK_LIMIT 3e9
#define MIN_PASSES 40
/* Another cold start is made while the work so far is below this. */
#define RESTART_WORK 3e8
#define MAX_STARTS 8

#define COLD_PATIENCE 32
#define WARM_PATIENCE 2
#define MIN_GAIN 2e-4

static const struct descent rough = {1e-3, .max_rounds = 20, .transfers = true};
/* Ends on Lloyd's steps alone, which leave each center the mean of the points nearest to it. */
static const struct descent fine = {0, .max_rounds = 20};

static uint32_t breath_depth(uint32_t k)
{
    return (uint32_t)size_min(k, 2 + k / 16);
}

/* Completes the centers that there are to `k`, and improves them. */
static int search(struct clustering *clustering, uint32_t k, unsigned patience)
{
    int error = 0;
    if (clustering->k < k)
        error = clustering_seed(clustering, k, clustering_seed_trials(clustering, k));
    if (!error)
        error = clustering_descend(clustering, rough);
    if (!error && clustering->k > 1) {
        const struct breathing breathing = {breath_depth(clustering->k), patience, MIN_GAIN};
        error = clustering_breathe(clustering, breathing);
    }
    return error ? error : clustering_descend(clustering, fine);
}

static int solve_cold(struct clustering *clustering, uint32_t k)
{
    double *best = array_new(k, clustering_bytes(clustering, 1));
    if (!best)
        return -ENOMEM;
    uint32_t best_k = 0;
    double lowest = INFINITY;

    int error = 0;
    for (unsigned start = 0; !error && start < MAX_STARTS; start++) {
        clustering->k = 0;
        error = search(clustering, k, COLD_PATIENCE);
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

/* What the i-th group of the cloud costs, in the cloud's own weights. */
static double full_cost_of(const struct clustering *clustering, const struct cloud *cloud, size_t i)
{
    return cloud->spreads[i] + cloud->weights[i] * clustering->dist_sq[i];
}

static double full_cost(const struct clustering *clustering, const struct cloud *cloud)
{
    double cost = 0;
    for (size_t i = 0; i < cloud->n; i++)
        cost += full_cost_of(clustering, cloud, i);
    return saturated(cost);
}

static int solve_warm(struct clustering *clustering, const struct cloud *cloud, uint32_t k,
                      const struct model *previous)
{
    int error = clustering_load(clustering, previous->centers, previous->k);
    if (error)
        return error;

    const double weight = array_sum(cloud->weights, cloud->n);
    const double cost = full_cost(clustering, cloud);
    const double novelty =
        previous->k < k ? 1 : fmin(1, fabs(1 - array_sum(previous->weights, previous->k) / weight));
    if (novelty < 1e-12 && cost == previous->cost)
        return 0; /* the same cloud gets the same answer */

    /* Each solve of a series must try breaths of its own. */
    uint64_t key;
    memcpy(&key, &cost, sizeof key);
    clustering->seed = random_bits(clustering->seed, key);
    return search(clustering, k, WARM_PATIENCE + (unsigned)(novelty * COLD_PATIENCE));
}

/* The clusters that have points, as a sealed model without ids. */
static int describe(const struct clustering *clustering, const struct cloud *cloud,
                    struct model *draft)
{
    double *spreads = draft->radii;
    for (size_t i = 0; i < cloud->n; i++) {
        draft->weights[clustering->nearest[i]] += cloud->weights[i];
        spreads[clustering->nearest[i]] += full_cost_of(clustering, cloud, i);
    }
    draft->k = 0;
    for (size_t c = 0; c < clustering->k; c++) {
        if (draft->weights[c] == 0)
            continue;
        const size_t kept = draft->k++;
        draft->radii[kept] = radius_of(spreads[c], draft->weights[c]);
        draft->weights[kept] = draft->weights[c];
        memcpy(draft->centers + kept * cloud->dims, clustering_center(clustering, c),
               clustering_bytes(clustering, 1));
    }
    draft->cost = full_cost(clustering, cloud);
    return model_seal(draft);
}

static int solve_draft(const struct cloud *cloud, const struct solve_options *options,
                       struct task *task, struct model *draft)
{
    const uint32_t k = draft->k;
    const struct model *previous = options->previous;
    struct clustering clustering;
    int error = clustering_init(&clustering, cloud, k + breath_depth(k), options->seed, task);
    if (!error) {
        clustering.work_limit = fmax(WORK_LIMIT, MIN_PASSES * clustering_pass_work(&clustering, k));
        bool warm = previous && previous->k > 0 && previous->k <= k;
        error = warm ? solve_warm(&clustering, cloud, k, previous) : solve_cold(&clustering, k);
    }
    if (!error)
        error = describe(&clustering, cloud, draft);
    clustering_fini(&clustering);
    return error;
}

int solve(const struct cloud *cloud, const struct solve_options *options, struct task *task,
          struct model **out)
{
    struct model *draft =
        model_new_scaled(cloud->dims, (uint32_t)size_min(options->k, cloud->n), cloud->divisors);
    if (!draft)
        return -ENOMEM;
    int error = draft->k > 0 ? solve_draft(cloud, options, task, draft) : 0;
    if (!error)
        error = model_renumber(draft, options->previous, out);
    model_free(draft);
    return error;
}
