/* A clustering of a cloud while it is being improved, and the steps that improve it.
 * Points and centers are in the user's units; the cloud's divisors enter only when distances are
 * measured. An int result is 0, -ENOMEM or -ECANCELED. */
#ifndef SHOAL_ENGINE_CLUSTERING_H
#define SHOAL_ENGINE_CLUSTERING_H

#include <float.h>
#include <math.h>

#include "engine/base/cloud.h"
#include "engine/base/objective.h"
#include "engine/base/task.h"
#include "engine/search/finder.h"

struct clustering {
    const struct cloud *cloud;
    enum objective objective;
    struct rows points;
    double *weights; /* the cloud's over `weight_unit`, so that no sum overflows */
    double weight_unit;
    double
        *extents; /* of each group: its mean squared radius for medians, its reach for k-center */

    uint32_t k;
    double *centers;
    double *masses; /* the weight of each cluster */

    /* For each point, as of the last clustering_assign. */
    uint32_t *nearest, *runner_up;
    double *dist_sq, *runner_up_dist_sq;
    double cost; /* for means, without the spreads, which add the same to every clustering */

    struct finder finder;
    uint64_t seed, n_draws;

    /* Work is counted in float multiply-adds, or what takes about as long. */
    struct task *task;
    double work, work_limit, next_report;
};

/* Starts with no centers and room for `max_k`. Borrows the cloud, which has points. The caller
 * may then set `seed`, `task` and `work_limit`. Call clustering_fini even after a failure. */
int clustering_init(struct clustering *clustering, const struct cloud *cloud,
                    enum objective objective, uint32_t max_k);
void clustering_fini(struct clustering *clustering);

static inline const double *clustering_point(const struct clustering *clustering, size_t i)
{
    return (const double *)clustering->points.values + i * clustering->points.dims;
}

static inline double *clustering_center(const struct clustering *clustering, size_t c)
{
    return clustering->centers + c * clustering->points.dims;
}

/* The size of `n` points or centers. */
static inline size_t clustering_bytes(const struct clustering *clustering, size_t n)
{
    return n * clustering->points.dims * sizeof(double);
}

/* The centers or points that `picks` names, or with NULL the first `n`, for the measuring kernels.
 */
static inline struct selection clustering_centers(const struct clustering *clustering,
                                                  const uint32_t *picks, size_t n)
{
    return (struct selection){clustering->centers, clustering->points.dims, picks, n,
                              clustering->finder.divisors};
}

static inline struct selection clustering_points(const struct clustering *clustering,
                                                 const uint32_t *picks, size_t n)
{
    return (struct selection){clustering->points.values, clustering->points.dims, picks, n,
                              clustering->finder.divisors};
}

/* What the i-th group costs at this squared distance from its center. For medians that is a bound
 * on its members' w D, which is exact if they coincide. */
static inline double clustering_loss(const struct clustering *clustering, size_t i, double dist_sq)
{
    if (clustering->objective == OBJECTIVE_MEANS)
        return clustering->weights[i] * dist_sq;
    if (clustering->objective == OBJECTIVE_MEDIAN)
        return clustering->weights[i] * sqrt(dist_sq + clustering->extents[i]);
    return sqrt(dist_sq) + clustering->extents[i];
}

/* Losses add up, but for k-center only the largest counts. */
static inline double clustering_combine(const struct clustering *clustering, double a, double b)
{
    if (clustering->objective != OBJECTIVE_CENTER)
        return a + b;
    return a > b ? a : b;
}

/* The cost as a model reports it: in the cloud's own weights, spreads included. */
double clustering_full_cost(const struct clustering *clustering);
/* The point with the largest loss among those that are not at a center; n if there is none. */
size_t clustering_costliest(const struct clustering *clustering);

/* Counts work, and lets the task know now and then. */
int clustering_spend(struct clustering *clustering, double work);
/* The work of assigning every point to one of `k` centers. */
double clustering_pass_work(const struct clustering *clustering, uint32_t k);

/* Matches each point with its nearest centers, and sums masses and cost. Needs k > 0. */
int clustering_assign(struct clustering *clustering);
/* Takes a copy of k > 0 centers and assigns the points to them. */
int clustering_load(struct clustering *clustering, const double *centers, uint32_t k);

/* centering.c: moves each center to the best place for its points, or for a median one step towards
 * it. An enclosing ball is sought in `ball_steps`. The points must then be assigned again. */
int clustering_recenter(struct clustering *clustering, unsigned ball_steps);

/* The rest take and leave a clustering whose points are assigned, or that has no centers. */

/* centering.c: moves each center to the mean of the points within a third of the way to the next.
 */
int clustering_ball_step(struct clustering *clustering);

/* seeding.c: adds centers until there are `k`, or until every point is at one. Each is the best of
 * `n_trials` draws. */
int clustering_seed(struct clustering *clustering, uint32_t k, unsigned n_trials);
/* The usual number of trials for `k` centers, or fewer if the work limit calls for it. */
unsigned clustering_seed_trials(const struct clustering *clustering, uint32_t k);

struct descent {
    double tolerance; /* stop once a round gains no more than this share of the cost */
    unsigned max_rounds;
    bool transfers;      /* follow each of Lloyd's steps with Hartigan's, for means */
    unsigned ball_steps; /* for k-center */
};

/* lloyd.c: descends towards a local optimum. */
int clustering_descend(struct clustering *clustering, struct descent descent);

struct breathing {
    uint32_t depth;    /* the most centers added and removed at once; from 1 to k */
    unsigned patience; /* breaths that may fail */
    double min_gain;   /* the share of the cost that a breath must save */
};

/* breathing.c: moves centers from where they are least useful to where they are needed.
 * Needs room for k + depth centers. */
int clustering_breathe(struct clustering *clustering, struct breathing breathing);
/* Removes the least useful centers, at most half of them, leaving `k`. */
int clustering_exhale(struct clustering *clustering, uint32_t k);

/* search.c: completes the centers that there are to `k`, and improves them for longer as `novelty`
 * goes from 0 to 1. Needs room for a breath. */
int clustering_search(struct clustering *clustering, uint32_t k, double novelty);
/* The best of several searches from nothing. */
int clustering_search_cold(struct clustering *clustering, uint32_t k);
uint32_t clustering_breath_depth(uint32_t k);

#endif
