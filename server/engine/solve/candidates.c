/* k-means|| (Bahmani et al. 2012), and its like for the other objectives.
 *
 * Each round admits many candidates at once, by w D^2 or for medians by w D, and one sweep brings D
 * up to date. For k-center, a round admits the farthest point of every wide cell: Gonzalez's rule,
 * many at a time. Rounds go on until there are enough, since one spent on outliers or duplicates
 * admits few. Each candidate then stands for its cell, with the cell's mean and spread. */
#include "engine/solve/candidates.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/score.h"

#define CANDIDATES_A_CENTER 20
#define MIN_CANDIDATES 1024
#define USUAL_ROUNDS 5
#define MAX_ROUNDS 100
/* A cell is wide if its squared reach is this share of the largest. */
#define WIDE_SQ (1.0 / 16)

struct candidates {
    struct sweeper *sweeper;
    const struct solve_options *options;
    double *points;
    uint32_t n, n_swept, room;
    uint64_t n_draws;
};

/* Leaves out a repeat of the last candidate, as duplicates come in runs. */
static int admit(struct candidates *candidates, struct rows rows, size_t row)
{
    struct candidates *c = candidates;
    const size_t bytes = rows.dims * sizeof(double);
    if (c->n == c->room) {
        if (!array_resize(&c->points, 2 * (size_t)c->room + 64, bytes))
            return -ENOMEM;
        c->room = 2 * c->room + 64;
    }
    double *point = c->points + (size_t)c->n * rows.dims;
    rows_read(rows, row, point);
    c->n += c->n == 0 || memcmp(point, point - rows.dims, bytes) != 0;
    return 0;
}

static double odds_of(const struct candidates *candidates, struct point_run chunk, size_t first,
                      size_t i)
{
    const double weight = sweeper_weight(candidates->sweeper, chunk, i);
    if (candidates->n_swept == 0)
        return weight;
    const double dist_sq = candidates->sweeper->dist_sq[first + i];
    return weight * (candidates->options->objective == OBJECTIVE_MEDIAN ? sqrt(dist_sq) : dist_sq);
}

static double next_gap(struct candidates *candidates)
{
    return random_exponential(candidates->options->seed, candidates->n_draws++);
}

/* Admits each point with probability 1 - exp(-odds / price), until there are `most`. */
static int draw(struct candidates *candidates, double price, size_t most)
{
    const struct sweeper *sweeper = candidates->sweeper;
    double left = price * next_gap(candidates);
    int error = 0;
    for (size_t first = 0, n_chunks = 0; !error && first < sweeper->n && candidates->n < most;
         n_chunks++) {
        const struct point_run chunk = sweeper_chunk(sweeper, first, sweeper->n);
        error = n_chunks % 1024 ? 0 : sweeper_report(sweeper);
        for (size_t i = 0; !error && i < chunk.rows.n && candidates->n < most; i++) {
            left -= odds_of(candidates, chunk, first, i);
            if (left < 0) {
                error = admit(candidates, chunk.rows, i);
                left = price * next_gap(candidates);
            }
        }
        first += chunk.rows.n;
    }
    return error;
}

static int admit_farthest(struct candidates *candidates)
{
    const struct sweeper *sweeper = candidates->sweeper;
    double widest_sq = 0;
    for (size_t c = 0; c < candidates->n_swept; c++)
        widest_sq = fmax(widest_sq, sweeper->cells[c].reach_sq);
    int error = 0;
    for (size_t c = 0; !error && c < candidates->n_swept; c++) {
        const struct cell *cell = &sweeper->cells[c];
        if (cell->reach_sq > WIDE_SQ * widest_sq)
            error = admit(candidates, sweeper_chunk(sweeper, cell->farthest, sweeper->n).rows, 0);
    }
    return error;
}

/* Admits none only if every point is at a candidate. */
static int admit_round(struct candidates *candidates, size_t wanted)
{
    const enum objective objective = candidates->options->objective;
    if (candidates->n == 0)
        return draw(candidates, 0, 1);
    if (objective == OBJECTIVE_CENTER)
        return admit_farthest(candidates);
    double cost = 0;
    for (size_t c = 0; c < candidates->n_swept; c++) {
        const struct cell *cell = &candidates->sweeper->cells[c];
        cost += objective == OBJECTIVE_MEDIAN ? cell->sum : cell->sum_sq;
    }
    return draw(candidates, cost * USUAL_ROUNDS / (double)wanted, UINT32_MAX / 4);
}

static size_t count_cells(const struct candidates *candidates)
{
    size_t n = 0;
    for (size_t c = 0; c < candidates->n_swept; c++)
        n += candidates->sweeper->cells[c].weight > 0;
    return n;
}

/* For k-center a candidate stays where it is, since its reach is known from there. */
static void enter_cell(const struct candidates *candidates, size_t c, struct cloud *cloud, size_t i)
{
    const struct sweeper *sweeper = candidates->sweeper;
    const struct cell *cell = &sweeper->cells[c];
    const uint32_t dims = cloud->dims;
    const double *candidate = candidates->points + c * dims;
    double *point = cloud->points + i * dims;
    const struct pull pull = cloud->reaches ? (struct pull){0} : cell->pull;
    pull_center(pull, sweeper->offsets + c * dims, candidate, cloud->divisors, dims, point);
    const double shift_sq =
        kernels_scaled_dist_sq(rows_of(point, dims, 1), candidate, cloud->divisors);
    cloud->weights[i] = cell->weight * sweeper->weight_unit;
    cloud->spreads[i] =
        saturated(fmax(0, cell->sum_sq - cell->weight * shift_sq) * sweeper->weight_unit);
    if (cloud->reaches)
        cloud->reaches[i] = sqrt(cell->reach_sq);
}

static int make_cloud(const struct candidates *candidates, struct cloud **out)
{
    const struct point_set *set = candidates->sweeper->set;
    const bool has_reaches = candidates->options->objective == OBJECTIVE_CENTER;
    struct cloud *cloud = cloud_new(set->dims, count_cells(candidates));
    if (!cloud || (set->divisors && !array_resize(&cloud->divisors, set->dims, sizeof(double))) ||
        (has_reaches && !array_resize(&cloud->reaches, cloud->n, sizeof(double)))) {
        cloud_free(cloud);
        return -ENOMEM;
    }
    if (set->divisors)
        memcpy(cloud->divisors, set->divisors, set->dims * sizeof(double));
    for (size_t c = 0, i = 0; c < candidates->n_swept; c++)
        if (candidates->sweeper->cells[c].weight > 0)
            enter_cell(candidates, c, cloud, i++);
    *out = cloud;
    return 0;
}

int candidates_gather(struct sweeper *sweeper, const struct solve_options *options, double progress,
                      struct cloud **out)
{
    const size_t wanted =
        size_max(MIN_CANDIDATES, (size_t)CANDIDATES_A_CENTER * solve_most_centers(options));
    struct candidates c = {.sweeper = sweeper, .options = options};
    int error = 0;
    for (unsigned round = 0; !error && round < MAX_ROUNDS; round++) {
        const double share = (double)count_cells(&c) / (double)wanted;
        if (share > 0.9)
            break;
        sweeper->progress = progress * share;
        error = admit_round(&c, wanted);
        if (error || c.n == c.n_swept)
            break;
        error = sweeper_sweep(
            sweeper, &(struct sweep){SWEEP_ADDED, c.points, c.n, .first_added = c.n_swept});
        c.n_swept = c.n;
    }
    sweeper->progress = progress;
    if (!error)
        error = make_cloud(&c, out);
    free(c.points);
    return error;
}
