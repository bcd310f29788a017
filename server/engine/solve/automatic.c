/* Automatic k.
 *
 * A ladder of k-means solutions is built from the top down, by taking out the least useful center
 * and descending. The answer is the largest k whose clusters all stand apart, or a smaller one that
 * does too and lacks only stray points. But where that leaves nearly all the weight in one lopsided
 * cluster, there are groups that overlap, and k goes on to the elbow of the cost curve. The elbow
 * is judged against the cost that is left once the clusters that stand apart are paid for, so that
 * outliers have no say in it.
 *
 * Every test is easier on the previous k than on the others, which keeps k steady. */
#include "engine/solve/automatic.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/shape.h"

/* Between two centers, in summed deviations. The halves of a uniform bar have 1.73. */
#define SEPARATION 2.2
#define SEPARATION_TO_STAY 1.9
/* Strays give up their centers unless that raises the cost more than this many times. */
#define STRAYS_COST 4
#define STRAYS_COST_TO_STAY 8
#define SKEW 0.3
#define SKEW_TO_STAY 0.2
/* The share of the weight that makes a cluster the bulk. */
#define BULK 0.8
/* The skew is measured towards the centers this far up the ladder. */
#define SKEW_RUNGS 4
/* The share of the cost that each further center must save, on average. */
#define ELBOW 0.04
#define ELBOW_TO_STAY (ELBOW / 2)

static const struct descent quick = {3e-3, .max_rounds = 8, .transfers = true, .ball_steps = 8};

/* Its arrays are indexed by k, from 1 to `top`. */
struct ladder {
    struct clustering means;
    uint32_t top;
    double *centers; /* the solutions, end to end */
    double costs[MODEL_MAX_CURVE + 1];
    uint32_t previous_k; /* 0 unless it was automatic */
    uint32_t apart_k;    /* the largest whose clusters stand apart, less the strays */
    bool only_stays;     /* apart_k passed only because it is the previous k, and so is final */
    /* Of the largest, strays and all. */
    uint32_t n_solid;
    double first_apart_cost;
};

static double *rung(const struct ladder *ladder, size_t k)
{
    return ladder->centers + k * (k - 1) / 2 * ladder->means.points.dims;
}

static void record(struct ladder *ladder)
{
    const struct clustering *means = &ladder->means;
    memcpy(rung(ladder, means->k), means->centers, clustering_bytes(means, means->k));
    ladder->costs[means->k] = clustering_full_cost(means);
}

/* Carries on from the previous centers unless the ladder's own are cheaper. */
static int try_previous(struct ladder *ladder, const struct model *previous)
{
    struct clustering *means = &ladder->means;
    int error = clustering_load(means, previous->centers, previous->k);
    if (!error)
        error = clustering_descend(means, quick);
    if (!error && clustering_full_cost(means) > (1 + ELBOW_TO_STAY) * ladder->costs[means->k])
        return clustering_load(means, rung(ladder, means->k), means->k);
    record(ladder);
    return error;
}

static int climb(struct clustering *means, uint32_t max_k, const struct model *previous)
{
    int error = previous ? clustering_load(means, previous->centers, previous->k) : 0;
    if (!error)
        error = clustering_seed(means, max_k, clustering_seed_trials(means, max_k));
    if (!error)
        error = clustering_descend(means, quick);
    if (error || means->k == 1)
        return error;
    const struct breathing breathing = {clustering_breath_depth(means->k), previous ? 1 : 2, 1e-2};
    return clustering_breathe(means, breathing);
}

/* Whether the clusters on this rung are the solid ones of a higher rung, and the cost stays within
 * `factor` of that one's. */
static bool lacks_only_strays(const struct ladder *ladder, double factor)
{
    return ladder->n_solid > 1 &&
           ladder->costs[ladder->means.k] <= factor * ladder->first_apart_cost &&
           shape_count_solid(&ladder->means) >= ladder->n_solid;
}

static bool is_answer(const struct ladder *ladder, double separation, double strays_cost)
{
    return (!ladder->apart_k || lacks_only_strays(ladder, strays_cost)) &&
           shape_stands_apart(&ladder->means, separation);
}

static void judge(struct ladder *ladder)
{
    const struct clustering *means = &ladder->means;
    const bool passes = is_answer(ladder, SEPARATION, STRAYS_COST);
    if (!passes && !(means->k == ladder->previous_k &&
                     is_answer(ladder, SEPARATION_TO_STAY, STRAYS_COST_TO_STAY)))
        return;
    if (!ladder->apart_k) {
        ladder->n_solid = shape_count_solid(means);
        ladder->first_apart_cost = ladder->costs[means->k];
    }
    ladder->apart_k = means->k;
    ladder->only_stays = !passes;
}

static int build(struct ladder *ladder, uint32_t max_k, const struct model *previous)
{
    struct clustering *means = &ladder->means;
    int error = climb(means, max_k, previous);
    ladder->top = means->k;
    while (!error) {
        record(ladder);
        if (previous && previous->k == means->k)
            error = try_previous(ladder, previous);
        if (!error && !ladder->only_stays)
            judge(ladder);
        if (error || means->k == 1)
            break;
        error = clustering_exhale(means, means->k - 1);
        if (!error)
            error = clustering_descend(means, quick);
    }
    return error;
}

static uint32_t elbow(const struct ladder *ladder)
{
    const double base = ladder->costs[ladder->apart_k];
    uint32_t best = ladder->apart_k + 1;
    double lowest = INFINITY;
    for (uint32_t k = best; k <= ladder->top; k++) {
        const double price =
            ladder->costs[k] / base + ELBOW * k - (k == ladder->previous_k ? ELBOW_TO_STAY : 0);
        if (price < lowest) {
            lowest = price;
            best = k;
        }
    }
    return best;
}

static int choose(struct ladder *ladder, uint32_t *k)
{
    struct clustering *means = &ladder->means;
    *k = ladder->apart_k;
    int error = clustering_load(means, rung(ladder, *k), *k);
    if (error || *k == ladder->top || ladder->only_stays)
        return error;

    const uint32_t bulk = (uint32_t)array_argmax(means->masses, *k);
    const size_t higher = size_min(*k + SKEW_RUNGS, ladder->top);
    const struct rows directions = rows_of(rung(ladder, higher), means->points.dims, higher);
    if (means->masses[bulk] >= BULK * array_sum(means->masses, *k) &&
        shape_is_lopsided(means, bulk, directions, ladder->previous_k > *k ? SKEW_TO_STAY : SKEW))
        *k = elbow(ladder);
    return 0;
}

/* Under another objective each rung is only a start. */
static int draw_curve(struct clustering *clustering, const struct ladder *ladder,
                      struct model *draft)
{
    int error = 0;
    draft->n_curve = ladder->top;
    for (uint32_t k = 1; !error && k <= ladder->top; k++) {
        draft->curve[k - 1] = ladder->costs[k];
        if (clustering->objective == OBJECTIVE_MEANS)
            continue;
        error = clustering_load(clustering, rung(ladder, k), k);
        if (!error)
            error = clustering_descend(clustering, quick);
        draft->curve[k - 1] = clustering_full_cost(clustering);
    }
    return error;
}

int automatic_search(struct clustering *clustering, uint32_t max_k, const struct model *previous,
                     double novelty, struct model *draft)
{
    struct ladder ladder = {
        .centers = array_new((size_t)max_k * (max_k + 1) / 2, clustering_bytes(clustering, 1)),
        .previous_k = previous && previous->n_curve ? previous->k : 0,
    };
    uint32_t k = 0;
    int error = clustering_init(&ladder.means, clustering->cloud, OBJECTIVE_MEANS,
                                max_k + clustering_breath_depth(max_k));
    ladder.means.seed = clustering->seed;
    ladder.means.task = clustering->task;
    ladder.means.work_limit = clustering->work_limit;
    if (!error)
        error = ladder.centers ? build(&ladder, max_k, previous) : -ENOMEM;
    if (!error)
        error = choose(&ladder, &k);
    clustering->work += ladder.means.work;
    if (!error)
        error = draw_curve(clustering, &ladder, draft);

    const bool same_k = previous && previous->k == k;
    const bool resumes = same_k && clustering->objective != OBJECTIVE_MEANS;
    if (!error)
        error = clustering_load(clustering, resumes ? previous->centers : rung(&ladder, k), k);
    clustering_fini(&ladder.means);
    free(ladder.centers);
    /* The ladder has done much of the search. */
    return error ? error : clustering_search(clustering, k, (same_k ? novelty : 1) / 3);
}
