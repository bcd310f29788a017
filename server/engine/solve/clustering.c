#include "engine/solve/clustering.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"

#define WORK_BETWEEN_REPORTS 1e8
/* Relative to the heaviest point. Lighter ones count as this, so that no cluster weighs 0. */
#define MIN_WEIGHT 0x1p-400

/* A reach that is not known is taken as that of a uniform bar. */
static double extent_of(const struct cloud *cloud, enum objective objective, size_t i)
{
    const double radius_sq = fmin(cloud->spreads[i] / cloud->weights[i], KERNEL_MAX_DIST_SQ);
    if (objective == OBJECTIVE_MEDIAN)
        return radius_sq;
    return cloud->reaches ? fmin(cloud->reaches[i], sqrt(KERNEL_MAX_DIST_SQ)) : sqrt(3 * radius_sq);
}

int clustering_init(struct clustering *clustering, const struct cloud *cloud,
                    enum objective objective, uint32_t max_k)
{
    struct clustering *c = clustering;
    *c = (struct clustering){
        .cloud = cloud,
        .objective = objective,
        .extents = array_new(cloud->n, sizeof(double)),
        .points = rows_of(cloud->points, cloud->dims, cloud->n),
        .weights = array_new(cloud->n, sizeof(double)),
        .centers = array_new((size_t)max_k * cloud->dims, sizeof(double)),
        .masses = array_new(max_k, sizeof(double)),
        .nearest = array_new(cloud->n, sizeof(uint32_t)),
        .runner_up = array_new(cloud->n, sizeof(uint32_t)),
        .dist_sq = array_new(cloud->n, sizeof(double)),
        .runner_up_dist_sq = array_new(cloud->n, sizeof(double)),
        .finder = {.divisors = cloud->divisors},
        .work_limit = INFINITY,
    };
    if (!c->weights || !c->extents || !c->centers || !c->masses || !c->nearest || !c->runner_up ||
        !c->dist_sq || !c->runner_up_dist_sq)
        return -ENOMEM;

    c->weight_unit = ldexp(1, ilogb(cloud->weights[array_argmax(cloud->weights, cloud->n)]));
    for (size_t i = 0; i < cloud->n; i++) {
        c->weights[i] = fmax(cloud->weights[i] / c->weight_unit, MIN_WEIGHT);
        c->extents[i] = objective == OBJECTIVE_MEANS ? 0 : extent_of(cloud, objective, i);
    }
    return 0;
}

void clustering_fini(struct clustering *clustering)
{
    finder_fini(&clustering->finder);
    free(clustering->weights);
    free(clustering->extents);
    free(clustering->centers);
    free(clustering->masses);
    free(clustering->nearest);
    free(clustering->runner_up);
    free(clustering->dist_sq);
    free(clustering->runner_up_dist_sq);
}

double clustering_full_cost(const struct clustering *clustering)
{
    const struct cloud *cloud = clustering->cloud;
    if (clustering->objective == OBJECTIVE_CENTER)
        return clustering->cost;
    double cost = 0;
    for (size_t i = 0; i < cloud->n; i++) {
        const double dist_sq = clustering->dist_sq[i];
        cost += clustering->objective == OBJECTIVE_MEANS
                    ? cloud->spreads[i] + cloud->weights[i] * dist_sq
                    : cloud->weights[i] * sqrt(dist_sq + clustering->extents[i]);
    }
    return saturated(cost);
}

size_t clustering_costliest(const struct clustering *clustering)
{
    size_t costliest = clustering->points.n;
    double highest = -1;
    for (size_t i = 0; i < clustering->points.n; i++) {
        const double loss = clustering_loss(clustering, i, clustering->dist_sq[i]);
        if (loss > highest && clustering->dist_sq[i] > 0) {
            highest = loss;
            costliest = i;
        }
    }
    return costliest;
}

int clustering_spend(struct clustering *clustering, double work)
{
    clustering->work += work;
    if (!clustering->task || clustering->work < clustering->next_report)
        return 0;
    clustering->next_report = clustering->work + WORK_BETWEEN_REPORTS;
    double fraction = fmin(clustering->work / clustering->work_limit, 1);
    return clustering->task->proceed(clustering->task, fraction) ? 0 : -ECANCELED;
}

double clustering_pass_work(const struct clustering *clustering, uint32_t k)
{
    /* Besides the float scan, each point is projected, measured twice and added to a mean. */
    return (double)clustering->points.n * (clustering->points.dims + 4.0) * (k + 48.0);
}

static int assign_some(struct clustering *clustering, size_t first, size_t n)
{
    struct clustering *c = clustering;
    const struct rows rows = rows_slice(c->points, first, n);
    const struct matches matches = {c->nearest + first, c->dist_sq + first, c->runner_up + first};
    int error = finder_search(&c->finder, rows, &matches);
    if (error)
        return error;
    const struct selection runners_up = clustering_centers(c, matches.runner_up, n);
    kernels()->measure_pairs(rows, &runners_up, c->runner_up_dist_sq + first);
    return clustering_spend(c, clustering_pass_work(c, c->k) * (double)n / (double)c->points.n);
}

int clustering_assign(struct clustering *clustering)
{
    enum {
        CHUNK = 1024
    };
    struct clustering *c = clustering;
    int error = finder_fit(&c->finder, c->centers, c->points.dims, c->k);
    for (size_t first = 0; !error && first < c->points.n; first += CHUNK)
        error = assign_some(c, first, size_min(CHUNK, c->points.n - first));
    if (error)
        return error;

    double cost = 0;
    memset(c->masses, 0, c->k * sizeof(double));
    for (size_t i = 0; i < c->points.n; i++) {
        c->masses[c->nearest[i]] += c->weights[i];
        cost = clustering_combine(c, cost, clustering_loss(c, i, c->dist_sq[i]));
    }
    c->cost = cost;
    return 0;
}

int clustering_load(struct clustering *clustering, const double *centers, uint32_t k)
{
    memcpy(clustering->centers, centers, clustering_bytes(clustering, k));
    clustering->k = k;
    return clustering_assign(clustering);
}
