/* The points are boiled down to candidates, the solver for summaries does the searching on those,
 * and Lloyd's or Weiszfeld's steps on all points finish the work. */
#include "engine/solve/kept.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/candidates.h"
#include "engine/solve/draft.h"
#include "engine/solve/score.h"

#define MAX_PASSES 100
/* The descent ends once a pass gains no more than this share of the cost. */
#define TOLERANCE 5e-5

/* The progress at the end of the first two stages. */
#define GATHERED 0.3
#define SEARCHED 0.5

struct search_task {
    struct task task;
    struct sweeper *sweeper;
};

static bool report_search(struct task *task, double fraction)
{
    struct sweeper *sweeper = ((struct search_task *)task)->sweeper;
    sweeper->progress = GATHERED + (SEARCHED - GATHERED) * fraction;
    return sweeper_report(sweeper) == 0;
}

static int solve_candidates(struct sweeper *sweeper, struct solve_options options,
                            struct model **out)
{
    struct search_task task = {{report_search}, sweeper};
    struct cloud *cloud = NULL;
    options.previous = NULL;
    options.ball = false;
    int error = candidates_gather(sweeper, &options, GATHERED, &cloud);
    if (!error)
        error = solve(cloud, &options, &task.task, out);
    cloud_free(cloud);
    return error;
}

/* In the sweeper's unit of weight. */
static double cost_of(const struct sweeper *sweeper, const struct model *draft)
{
    double cost = 0;
    for (const struct cell *cell = sweeper->cells; cell < sweeper->cells + draft->k; cell++) {
        if (draft->objective == OBJECTIVE_CENTER)
            cost = fmax(cost, sqrt(cell->reach_sq));
        else
            cost += draft->objective == OBJECTIVE_MEDIAN ? cell->sum : cell->sum_sq;
    }
    return cost;
}

/* Follows the pulls of the last sweep, and sets *shift to the longest move. */
static int move_centers(const struct sweeper *sweeper, struct model *draft, double *shift)
{
    const uint32_t dims = draft->dims;
    double *old = array_new(dims, sizeof(double));
    if (!old)
        return -ENOMEM;
    *shift = 0;
    for (size_t c = 0; c < draft->k; c++) {
        double *center = draft->centers + c * dims;
        memcpy(old, center, dims * sizeof(double));
        pull_center(sweeper->cells[c].pull, sweeper->offsets + c * dims, old, draft->divisors, dims,
                    center);
        *shift = fmax(*shift,
                      sqrt(kernels_scaled_dist_sq(rows_of(old, dims, 1), center, draft->divisors)));
    }
    free(old);
    return 0;
}

static int descend(struct sweeper *sweeper, struct model *draft)
{
    struct sweep sweep = {SWEEP_ALL, draft->centers, draft->k,
                          .to_medians = draft->objective == OBJECTIVE_MEDIAN};
    double before = INFINITY;
    int error = 0;
    for (unsigned pass = 0; !error && pass < MAX_PASSES; pass++) {
        sweeper->progress = 1 - (1 - SEARCHED) * pow(0.95, pass);
        error = sweeper_sweep(sweeper, &sweep);
        if (!error)
            error = move_centers(sweeper, draft, &sweep.shift);
        if (error || cost_of(sweeper, draft) >= before * (1 - TOLERANCE))
            break;
        before = cost_of(sweeper, draft);
        sweep.kind = SWEEP_MOVED;
    }
    return error;
}

static int take_ball_step(struct sweeper *sweeper, struct model *draft)
{
    double *limits_sq = array_new(draft->k, sizeof(double)), shift;
    int error = limits_sq ? model_seal(draft) : -ENOMEM;
    if (!error)
        error = finder_gaps(&draft->finder, limits_sq);
    for (size_t c = 0; !error && c < draft->k; c++)
        limits_sq[c] *= BALL_SHARE_SQ;
    if (!error)
        error = sweeper_sweep(
            sweeper, &(struct sweep){SWEEP_ALL, draft->centers, draft->k, .limits_sq = limits_sq});
    free(limits_sq);
    return error ? error : move_centers(sweeper, draft, &shift);
}

/* Turns the candidates' model into a draft for all points. */
static int refine(struct sweeper *sweeper, bool ball, struct model *draft)
{
    int error = draft->objective == OBJECTIVE_CENTER ? 0 : descend(sweeper, draft);
    if (!error && ball)
        error = take_ball_step(sweeper, draft);
    if (!error)
        error = sweeper_sweep(sweeper, &(struct sweep){SWEEP_ALL, draft->centers, .k = draft->k});
    if (error)
        return error;
    for (size_t c = 0; c < draft->k; c++) {
        draft->weights[c] = sweeper->cells[c].weight * sweeper->weight_unit;
        draft->radii[c] = sweeper->cells[c].sum_sq * sweeper->weight_unit;
    }
    const double unit = draft->objective == OBJECTIVE_CENTER ? 1 : sweeper->weight_unit;
    draft->cost = saturated(cost_of(sweeper, draft) * unit);
    return 0;
}

int solve_points(const struct point_set *points, const struct solve_options *options,
                 struct task *task, struct model **out)
{
    struct sweeper sweeper;
    struct model *draft = NULL;
    int error = sweeper_init(&sweeper, points, options->threads, task);
    if (!error && sweeper.weight_unit == 0) {
        draft = model_new_scaled(points->dims, 0, points->divisors);
        error = draft ? 0 : -ENOMEM;
    } else if (!error) {
        error = solve_candidates(&sweeper, *options, &draft);
        if (!error)
            error = refine(&sweeper, options->ball, draft);
    }
    sweeper_fini(&sweeper);
    if (!error)
        error = draft_finish(draft, options, out);
    model_free(draft);
    return error;
}
