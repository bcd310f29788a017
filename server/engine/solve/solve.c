/* From a cloud and options to a model: whether to search, from where, and what came of it. */
#include "engine/solve/solve.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/automatic.h"
#include "engine/solve/clustering.h"
#include "engine/solve/draft.h"

/* A search ends after this much work, or after MIN_PASSES over the points if that is more. */
#define WORK_LIMIT 3e9
#define MIN_PASSES 40

/* The previous model if its centers can be started from, else NULL. */
static const struct model *start_of(const struct solve_options *options, uint32_t dims, uint32_t k)
{
    const struct model *previous = options->previous;
    return previous && previous->dims == dims && previous->k > 0 && previous->k <= k ? previous
                                                                                     : NULL;
}

/* From 0 to 1: the larger of the shares by which the clusters' weights and the cost have changed
 * since `previous`, whose centers are loaded. */
static double novelty_of(const struct clustering *clustering, const struct model *previous)
{
    double moved = 0;
    for (size_t c = 0; c < previous->k; c++)
        moved += fabs(clustering->masses[c] * clustering->weight_unit - previous->weights[c]);
    const double weight = array_sum(clustering->cloud->weights, clustering->cloud->n);
    const double cost = clustering_full_cost(clustering);
    const double risen = cost == previous->cost ? 0 : fabs(1 - previous->cost / cost);
    return fmin(1, fmax(moved / weight, risen));
}

/* Whether `previous`, whose centers are loaded, answered this question about this cloud. */
static bool still_stands(const struct clustering *clustering, const struct solve_options *options,
                         uint32_t k)
{
    const struct model *previous = options->previous;
    return !options->ball && previous->objective == options->objective &&
           (options->k ? previous->k : previous->n_curve) == k &&
           clustering_full_cost(clustering) == previous->cost &&
           novelty_of(clustering, previous) < 1e-12;
}

/* `k` is the limit if k is automatic, and then the draft gets the curve. */
static int find_centers(struct clustering *clustering, const struct solve_options *options,
                        uint32_t k, struct model *draft)
{
    const struct model *start = start_of(options, draft->dims, k);
    if (!start)
        return options->k ? clustering_search_cold(clustering, k)
                          : automatic_search(clustering, k, NULL, 1, draft);

    int error = clustering_load(clustering, start->centers, start->k);
    if (error)
        return error;
    if (still_stands(clustering, options, k)) {
        draft_take_curve(draft, options->k ? NULL : start);
        return 0;
    }
    /* Each solve of a series must try breaths of its own. */
    uint64_t key;
    memcpy(&key, &clustering->cost, sizeof key);
    clustering->seed = random_bits(clustering->seed, key);
    const double novelty = novelty_of(clustering, start);
    return options->k ? clustering_search(clustering, k, start->k < k ? 1 : novelty)
                      : automatic_search(clustering, k, start, novelty, draft);
}

static void describe(const struct clustering *clustering, struct model *draft)
{
    const struct cloud *cloud = clustering->cloud;
    for (size_t i = 0; i < cloud->n; i++) {
        draft->weights[clustering->nearest[i]] += cloud->weights[i];
        draft->radii[clustering->nearest[i]] +=
            cloud->spreads[i] + cloud->weights[i] * clustering->dist_sq[i];
    }
    draft->k = clustering->k;
    memcpy(draft->centers, clustering->centers, clustering_bytes(clustering, draft->k));
    draft->cost = clustering_full_cost(clustering);
}

static int solve_draft(const struct cloud *cloud, const struct solve_options *options,
                       struct task *task, struct model *draft)
{
    const uint32_t k = draft->k;
    struct clustering clustering;
    int error =
        clustering_init(&clustering, cloud, options->objective, k + clustering_breath_depth(k));
    if (!error) {
        clustering.seed = options->seed;
        clustering.task = task;
        clustering.work_limit = fmax(WORK_LIMIT, MIN_PASSES * clustering_pass_work(&clustering, k));
        error = find_centers(&clustering, options, k, draft);
    }
    if (!error && options->ball)
        error = clustering_ball_step(&clustering);
    if (!error)
        describe(&clustering, draft);
    clustering_fini(&clustering);
    return error;
}

int solve(const struct cloud *cloud, const struct solve_options *options, struct task *task,
          struct model **out)
{
    const uint32_t k = (uint32_t)size_min(solve_most_centers(options), cloud->n);
    struct model *draft = model_new_scaled(cloud->dims, k, cloud->divisors);
    if (!draft)
        return -ENOMEM;
    int error = k > 0 ? solve_draft(cloud, options, task, draft) : 0;
    if (!error)
        error = draft_finish(draft, options, out);
    model_free(draft);
    return error;
}

uint32_t solve_most_centers(const struct solve_options *options)
{
    if (options->k)
        return options->k;
    return (uint32_t)size_min(options->max_k ? options->max_k : UINT32_MAX, SOLVE_MAX_AUTOMATIC_K);
}
