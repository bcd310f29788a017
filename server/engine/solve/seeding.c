/* Greedy k-means++ (Arthur and Vassilvitskii 2007), on weighted points.
 *
 * The first center is drawn in proportion to w, each later one to w D^2, with D the distance to the
 * nearest center so far. Of several such draws we keep the one that leaves the lowest cost. A trial
 * measures every point once. */
#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/clustering.h"

/* Each array has an entry for each point. */
struct seeding {
    double *odds;         /* running sums */
    double *trial, *best; /* squared distances, were the candidate a center */
};

static double trial_work(const struct clustering *clustering)
{
    return (double)clustering->points.n * (clustering->points.dims + 8.0) * 8;
}

unsigned clustering_seed_trials(const struct clustering *clustering, uint32_t k)
{
    double affordable = clustering->work_limit / 2 / (k * trial_work(clustering));
    return (unsigned)fmax(1, fmin(2 + log(k), affordable));
}

/* Returns the total. */
static double sum_odds(const struct clustering *clustering, double *odds)
{
    double total = 0;
    for (size_t i = 0; i < clustering->points.n; i++) {
        total += clustering->weights[i] * (clustering->k ? clustering->dist_sq[i] : 1);
        odds[i] = total;
    }
    return total;
}

/* Never a point whose own odds are 0. */
static size_t draw(struct clustering *clustering, const double *odds)
{
    size_t low = 0, high = clustering->points.n - 1;
    double mark = odds[high] * random_uniform(clustering->seed, clustering->n_draws++);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (odds[middle] < mark || odds[middle] == 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The cost if `candidate` became a center, and each point's share of it before weighting. */
static double try_center(const struct clustering *clustering, size_t candidate, double *dist_sq)
{
    const struct rows points = clustering->points;
    const struct selection all = {.values = points.values, .stride = points.dims, .n = points.n};
    kernels()->measure_from(rows_slice(points, candidate, 1), &all, dist_sq);
    double cost = 0;
    for (size_t i = 0; i < points.n; i++) {
        dist_sq[i] = dist_sq[i] < clustering->dist_sq[i] ? dist_sq[i] : clustering->dist_sq[i];
        cost += clustering->weights[i] * dist_sq[i];
    }
    return cost;
}

static void add_center(struct clustering *clustering, struct seeding seeding, unsigned n_trials)
{
    double lowest = INFINITY;
    for (unsigned trial = 0; trial < n_trials; trial++) {
        size_t candidate = draw(clustering, seeding.odds);
        double cost = try_center(clustering, candidate, seeding.trial);
        if (cost >= lowest)
            continue;
        lowest = cost;
        seeding = (struct seeding){seeding.odds, .trial = seeding.best, .best = seeding.trial};
        memcpy(clustering_center(clustering, clustering->k),
               clustering_point(clustering, candidate), clustering_bytes(clustering, 1));
    }
    memcpy(clustering->dist_sq, seeding.best, clustering->points.n * sizeof(double));
    clustering->k++;
}

int clustering_seed(struct clustering *clustering, uint32_t k, unsigned n_trials)
{
    const size_t n = clustering->points.n;
    double *arrays = array_new(3 * n, sizeof(double));
    if (!arrays)
        return -ENOMEM;
    const struct seeding seeding = {arrays, arrays + n, arrays + 2 * n};

    if (clustering->k == 0)
        for (size_t i = 0; i < n; i++)
            clustering->dist_sq[i] = INFINITY;
    int error = 0;
    while (!error && clustering->k < k && sum_odds(clustering, seeding.odds) > 0) {
        add_center(clustering, seeding, clustering->k ? n_trials : 1);
        error = clustering_spend(clustering, n_trials * trial_work(clustering));
    }
    free(arrays);
    return error ? error : clustering_assign(clustering);
}
