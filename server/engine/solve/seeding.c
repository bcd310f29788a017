/* Greedy k-means++ (Arthur and Vassilvitskii 2007), on weighted points.
 *
 * The first center is drawn in proportion to w, each later one to w D^2, with D the distance to the
 * nearest center so far. Of several such draws we keep the one that leaves the lowest cost. A trial
 * looks at every point, but measures only those that the triangle inequality leaves in reach.
 *
 * For medians the draws are by w D. For k-center each later center is the farthest point (Gonzalez
 * 1985). */
#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/clustering.h"

/* What a candidate would change. */
struct trial {
    size_t candidate;
    uint32_t *points; /* those that might move to it */
    double *dist_sq;  /* from each of them */
    size_t n;
    double gain;
};

struct seeding {
    double *odds;       /* running sums, for each point */
    double *to_centers; /* squared distances from a candidate */
    struct trial trial, best;
};

static double trial_work(const struct clustering *clustering)
{
    return (double)clustering->points.n * (clustering->points.dims + 32.0) * 4;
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
        if (clustering->k == 0)
            total += clustering->objective == OBJECTIVE_CENTER ? 1 : clustering->weights[i];
        else if (clustering->objective == OBJECTIVE_MEANS)
            total += clustering->weights[i] * clustering->dist_sq[i];
        else
            total += clustering->weights[i] * sqrt(clustering->dist_sq[i]);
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

/* A point can only prefer the candidate if it is over half as far from its center as that is. */
static void try_center(const struct clustering *clustering, double *to_centers, struct trial *trial)
{
    const struct clustering *c = clustering;
    const struct rows candidate = rows_slice(c->points, trial->candidate, 1);
    const struct selection centers = clustering_centers(c, NULL, c->k);
    kernels()->measure_from(candidate, &centers, to_centers);

    struct selection in_reach = clustering_points(c, trial->points, 0);
    for (size_t i = 0; i < c->points.n; i++) {
        trial->points[in_reach.n] = (uint32_t)i;
        in_reach.n += to_centers[c->nearest[i]] < 4 * c->dist_sq[i];
    }
    kernels()->measure_from(candidate, &in_reach, trial->dist_sq);

    double gain = 0;
    for (size_t i = 0; i < in_reach.n; i++) {
        const size_t point = trial->points[i];
        const double old = c->dist_sq[point];
        const double new = trial->dist_sq[i] < old ? trial->dist_sq[i] : old;
        gain += clustering_loss(c, point, old) - clustering_loss(c, point, new);
    }
    trial->n = in_reach.n;
    trial->gain = gain;
}

static void add_center(struct clustering *clustering, struct seeding s, unsigned n_trials)
{
    const bool farthest = clustering->objective == OBJECTIVE_CENTER && clustering->k > 0;
    for (unsigned i = 0; i < (farthest ? 1 : n_trials); i++) {
        s.trial.candidate = farthest ? clustering_costliest(clustering) : draw(clustering, s.odds);
        try_center(clustering, s.to_centers, &s.trial);
        if (i == 0 || s.trial.gain > s.best.gain) {
            const struct trial beaten = s.best;
            s.best = s.trial;
            s.trial = beaten;
        }
    }
    for (size_t i = 0; i < s.best.n; i++) {
        if (s.best.dist_sq[i] < clustering->dist_sq[s.best.points[i]]) {
            clustering->dist_sq[s.best.points[i]] = s.best.dist_sq[i];
            clustering->nearest[s.best.points[i]] = clustering->k;
        }
    }
    memcpy(clustering_center(clustering, clustering->k++),
           clustering_point(clustering, s.best.candidate), clustering_bytes(clustering, 1));
}

int clustering_seed(struct clustering *clustering, uint32_t k, unsigned n_trials)
{
    const size_t n = clustering->points.n;
    double *reals = array_new(3 * n + k, sizeof(double));
    uint32_t *points = array_new(2 * n, sizeof(uint32_t));
    if (!reals || !points) {
        free(reals);
        free(points);
        return -ENOMEM;
    }
    const struct seeding seeding = {
        .odds = reals,
        .to_centers = reals + 3 * n,
        .trial = {.points = points, .dist_sq = reals + n},
        .best = {.points = points + n, .dist_sq = reals + 2 * n},
    };
    for (size_t i = 0; clustering->k == 0 && i < n; i++) {
        clustering->nearest[i] = 0;
        clustering->dist_sq[i] = INFINITY;
    }

    int error = 0;
    while (!error && clustering->k < k && sum_odds(clustering, seeding.odds) > 0) {
        add_center(clustering, seeding, clustering->k ? n_trials : 1);
        error = clustering_spend(clustering, n_trials * trial_work(clustering));
    }
    free(reals);
    free(points);
    return error ? error : clustering_assign(clustering);
}
