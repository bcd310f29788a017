#include "sessions/problem.h"

#include <errno.h>
#include <stdlib.h>

#define MAX_AUTOMATIC_K 32
#define SLOW_WORK 2e8 /* points x centers x dimensions */

struct solution *solution_draft(const struct state *state, struct goal goal)
{
    struct solution *solution = solution_new();
    if (!solution)
        return NULL;
    struct summary_stats stats = state_summary_stats(state);
    solution->goal = goal;
    solution->version = state->version;
    solution->count = state->count;
    solution->weight = stats.weight;
    solution->present = stats.present;
    return solution;
}

int problem_init(struct problem *problem, const struct contents *contents, struct goal goal,
                 bool served)
{
    const struct state *state = contents->state;
    uint32_t most = goal.on_kept || state_summary_stats(state).lossless
                        ? MAX_AUTOMATIC_K
                        : state->settings->summary.capacity / 4;
    *problem = (struct problem){
        .options = {.k = goal.k,
                    .max_k = most < MAX_AUTOMATIC_K ? most : MAX_AUTOMATIC_K,
                    .objective = goal.objective,
                    .ball = goal.ball,
                    .seed = state->settings->summary.seed,
                    .previous = served && contents->served ? contents->served->model : NULL},
        .kept = goal.on_kept ? kept_retain(contents->kept) : (struct kept){0},
        .previous = served ? solution_retain(contents->served) : NULL,
        .result = solution_draft(state, goal),
    };
    return problem->result ? summary_cloud(state->summary, &problem->cloud) : -ENOMEM;
}

void problem_fini(struct problem *problem)
{
    cloud_free(problem->cloud);
    kept_release(&problem->kept);
    solution_release(problem->previous);
    solution_release(problem->result);
}

bool problem_is_slow(const struct problem *problem)
{
    const struct cloud *cloud = problem->cloud;
    uint32_t k = problem->options.k ? problem->options.k : problem->options.max_k;
    return problem->result->goal.on_kept || (double)cloud->n * k * cloud->dims > SLOW_WORK;
}

int problem_solve(struct problem *problem, struct task *task)
{
    struct model **model = &problem->result->model;
    if (!problem->result->goal.on_kept)
        return solve(problem->cloud, &problem->options, task, model);

    struct point_set points = {.dims = problem->cloud->dims, .divisors = problem->cloud->divisors};
    int status = kept_list(problem->kept, &points);
    if (status == 0)
        status = solve_points(&points, &problem->options, task, model);
    free((void *)points.runs);
    return status;
}
