/* The points are cut into stripes, whatever the number of threads. One thread sums a stripe, and
 * the stripes are added up in order, so that threads cannot change the result.
 *
 * After a move, a point is searched for only if Hamerly's (2010) two bounds fail: it keeps its
 * center while that is within half the gap to the next center, or nearer than any other can have
 * come. */
#include "engine/solve/sweep.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/team.h"

#define CHUNK_ROWS 256
#define MAX_STRIPES 64
/* Keeps the stripes' sums small beside the points. */
#define MIN_POINTS_A_CELL 16

static void find_weight_unit(struct sweeper *sweeper, struct point_run chunk)
{
    const double heaviest =
        chunk.weights ? chunk.weights[array_argmax(chunk.weights, chunk.rows.n)] : 1;
    if (heaviest >= 2 * sweeper->weight_unit && heaviest > 0)
        sweeper->weight_unit = ldexp(1, ilogb(heaviest));
}

int sweeper_init(struct sweeper *sweeper, const struct point_set *set, unsigned threads,
                 struct task *task)
{
    struct sweeper *s = sweeper;
    *s = (struct sweeper){.set = set, .threads = threads, .task = task};
    s->run_starts = array_new(set->n_runs, sizeof(size_t));
    if (!s->run_starts)
        return -ENOMEM;
    for (size_t run = 0; run < set->n_runs; run++) {
        s->run_starts[run] = s->n;
        s->n += set->runs[run].rows.n;
    }
    s->nearest = array_new(s->n, sizeof(uint32_t));
    s->dist_sq = array_new(s->n, sizeof(double));
    s->bounds = array_new(s->n, sizeof(double));
    int error = s->nearest && s->dist_sq && s->bounds ? 0 : -ENOMEM;
    for (size_t first = 0, n_chunks = 0; !error && first < s->n; n_chunks++) {
        const struct point_run chunk = sweeper_chunk(s, first, s->n);
        find_weight_unit(s, chunk);
        first += chunk.rows.n;
        error = n_chunks % 1024 ? 0 : sweeper_report(s);
    }
    return error;
}

void sweeper_fini(struct sweeper *sweeper)
{
    free(sweeper->run_starts);
    free(sweeper->nearest);
    free(sweeper->dist_sq);
    free(sweeper->bounds);
    free(sweeper->cells);
    free(sweeper->offsets);
}

struct point_run sweeper_chunk(const struct sweeper *sweeper, size_t first, size_t end)
{
    size_t low = 0, high = sweeper->set->n_runs;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(sweeper->run_starts[middle] <= first ? &low : &high) = middle;
    }
    const struct point_run *run = &sweeper->set->runs[low];
    const size_t row = first - sweeper->run_starts[low];
    const size_t n = size_min(CHUNK_ROWS, size_min(run->rows.n - row, end - first));
    return (struct point_run){rows_slice(run->rows, row, n),
                              run->weights ? run->weights + row : NULL};
}

int sweeper_report(const struct sweeper *sweeper)
{
    struct task *task = sweeper->task;
    return !task || task->proceed(task, sweeper->progress) ? 0 : -ECANCELED;
}

struct pass {
    struct team team; /* first, so that a part can find its pass */
    struct sweeper *sweeper;
    struct sweep sweep;
    struct finder finder;
    double *gaps_sq; /* from each center to the next */
};

static struct selection centers_of(const struct pass *pass, const uint32_t *picks, size_t n)
{
    const struct point_set *set = pass->sweeper->set;
    return (struct selection){pass->sweep.centers, set->dims, picks, n, set->divisors};
}

/* The i-th row is point first + places[i]. */
static int search_all(const struct pass *pass, struct rows rows, size_t first,
                      const uint32_t *places)
{
    struct sweeper *s = pass->sweeper;
    uint32_t nearest[CHUNK_ROWS], runner_up[CHUNK_ROWS];
    double dist_sq[CHUNK_ROWS], bounds_sq[CHUNK_ROWS];
    int error = finder_search(&pass->finder, rows, &(struct matches){nearest, dist_sq, runner_up});
    if (error)
        return error;
    const struct selection runners_up = centers_of(pass, runner_up, rows.n);
    kernels()->measure_pairs(rows, &runners_up, bounds_sq);
    for (size_t i = 0; i < rows.n; i++) {
        const size_t point = first + (places ? places[i] : i);
        s->nearest[point] = nearest[i];
        s->dist_sq[point] = dist_sq[i];
        s->bounds[point] = sqrt(bounds_sq[i]);
    }
    return 0;
}

static int search_added(const struct pass *pass, struct rows rows, size_t first)
{
    struct sweeper *s = pass->sweeper;
    uint32_t nearest[CHUNK_ROWS];
    double dist_sq[CHUNK_ROWS];
    int error = finder_search(&pass->finder, rows, &(struct matches){nearest, dist_sq, NULL});
    for (size_t i = 0; !error && i < rows.n; i++) {
        if (pass->sweep.first_added == 0 || dist_sq[i] < s->dist_sq[first + i]) {
            s->nearest[first + i] = pass->sweep.first_added + nearest[i];
            s->dist_sq[first + i] = dist_sq[i];
        }
    }
    return error;
}

/* `scratch` has room for the rows. */
static int search_moved(const struct pass *pass, struct rows rows, size_t first, char *scratch)
{
    struct sweeper *s = pass->sweeper;
    const struct selection own = centers_of(pass, s->nearest + first, rows.n);
    kernels()->measure_pairs(rows, &own, s->dist_sq + first);

    uint32_t places[CHUNK_ROWS] = {0};
    struct rows doubtful = {scratch, rows.type, rows.dims, 0};
    for (uint32_t i = 0; i < rows.n; i++) {
        const double bound = s->bounds[first + i] -= pass->sweep.shift,
                     dist_sq = s->dist_sq[first + i];
        places[doubtful.n] = i;
        doubtful.n += (dist_sq > bound * fabs(bound)) & (4 * dist_sq > pass->gaps_sq[own.picks[i]]);
    }
    const size_t row_bytes = (size_t)rows.dims * rows.type;
    for (size_t i = 0; i < doubtful.n; i++)
        memcpy(scratch + i * row_bytes, rows_slice(rows, places[i], 1).values, row_bytes);
    return doubtful.n ? search_all(pass, doubtful, first, places) : 0;
}

static void tally(const struct pass *pass, struct point_run chunk, size_t first, size_t stripe)
{
    const struct sweeper *s = pass->sweeper;
    const struct sweep *sweep = &pass->sweep;
    double pulls[CHUNK_ROWS];
    for (size_t i = 0; i < chunk.rows.n; i++) {
        const size_t center = s->nearest[first + i];
        const double weight = sweeper_weight(s, chunk, i);
        const double dist_sq = s->dist_sq[first + i], distance = sqrt(dist_sq);
        struct cell *cell = &s->cells[stripe * sweep->k + center];
        cell->weight += weight;
        cell->sum += weight * distance;
        cell->sum_sq += weight * dist_sq;
        if (dist_sq > cell->reach_sq && weight > 0) {
            cell->reach_sq = dist_sq;
            cell->farthest = first + i;
        }
        pulls[i] = sweep->limits_sq && dist_sq > sweep->limits_sq[center] ? 0 : weight;
        if (sweep->to_medians) {
            pulls[i] = distance > 0 ? weight / distance : 0;
            cell->pull.held += distance > 0 ? 0 : weight;
        }
        cell->pull.total += pulls[i];
    }
    const struct selection own = centers_of(pass, s->nearest + first, chunk.rows.n);
    kernels()->add_offsets(chunk.rows, pulls, &own, s->offsets + stripe * sweep->k * own.stride);
}

static int sweep_stripe(struct team *team, size_t stripe)
{
    const struct pass *pass = (struct pass *)team;
    const struct sweeper *s = pass->sweeper;
    const size_t end = s->n * (stripe + 1) / team->n_parts;
    char *scratch = reallocarray(NULL, CHUNK_ROWS, s->set->dims * sizeof(double));
    int error = scratch ? 0 : -ENOMEM;
    for (size_t first = s->n * stripe / team->n_parts; !error && first < end && !team->error;) {
        const struct point_run chunk = sweeper_chunk(s, first, end);
        if (pass->sweep.kind == SWEEP_ALL)
            error = search_all(pass, chunk.rows, first, NULL);
        else if (pass->sweep.kind == SWEEP_ADDED)
            error = search_added(pass, chunk.rows, first);
        else
            error = search_moved(pass, chunk.rows, first, scratch);
        if (!error)
            tally(pass, chunk, first, stripe);
        first += chunk.rows.n;
    }
    free(scratch);
    return error;
}

static void add_up_stripes(struct sweeper *sweeper, size_t k, size_t n_stripes)
{
    const size_t dims = sweeper->set->dims;
    for (size_t i = k; i < k * n_stripes; i++) {
        struct cell *cell = &sweeper->cells[i % k], part = sweeper->cells[i];
        cell->weight += part.weight;
        cell->sum += part.sum;
        cell->sum_sq += part.sum_sq;
        cell->pull.total += part.pull.total;
        cell->pull.held += part.pull.held;
        if (part.reach_sq > cell->reach_sq) {
            cell->reach_sq = part.reach_sq;
            cell->farthest = part.farthest;
        }
        double *offsets = sweeper->offsets + i % k * dims;
        for (size_t dim = 0; dim < dims; dim++)
            offsets[dim] += sweeper->offsets[i * dims + dim];
    }
}

int sweeper_sweep(struct sweeper *sweeper, const struct sweep *sweep)
{
    struct sweeper *s = sweeper;
    const size_t k = sweep->k, dims = s->set->dims, first = sweep->first_added;
    const size_t n_stripes =
        size_min(MAX_STRIPES, 1 + s->n / size_max(k * MIN_POINTS_A_CELL, 4096));
    struct pass pass = {
        .team = {.work = sweep_stripe, .n_parts = n_stripes},
        .sweeper = s,
        .sweep = *sweep,
        .finder = {.divisors = s->set->divisors},
        .gaps_sq = array_new(k, sizeof(double)),
    };
    free(s->cells);
    free(s->offsets);
    s->cells = array_new(n_stripes * k, sizeof(struct cell));
    s->offsets = array_new(n_stripes * k, dims * sizeof(double));
    int error = s->cells && s->offsets && pass.gaps_sq ? 0 : -ENOMEM;
    if (!error)
        error = finder_fit(&pass.finder, sweep->centers + first * dims, s->set->dims,
                           sweep->k - sweep->first_added);
    if (!error && sweep->kind == SWEEP_MOVED)
        error = finder_gaps(&pass.finder, pass.gaps_sq);
    if (!error)
        error = team_run(&pass.team, s->threads, s->task, s->progress);
    if (!error)
        add_up_stripes(s, k, n_stripes);
    finder_fini(&pass.finder);
    free(pass.gaps_sq);
    return error;
}
