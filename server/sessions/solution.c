#include "sessions/solution.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

/* A tolerant query takes a model that misses this share of the weight, */
#define ALWAYS_TOLERATED 0.01
/* or this share, for a while. */
#define BRIEFLY_TOLERATED 0.5
#define BRIEFLY_SECONDS 1.0

struct goal goal_served(const struct settings *settings)
{
    return (struct goal){.k = settings->k, .objective = settings->summary.objective};
}

bool goal_equal(struct goal a, struct goal b)
{
    return a.k == b.k && a.objective == b.objective && a.ball == b.ball && a.on_kept == b.on_kept;
}

struct solution *solution_new(void)
{
    struct solution *solution = calloc(1, sizeof *solution);
    if (solution)
        solution->references = 1;
    return solution;
}

struct solution *solution_retain(struct solution *solution)
{
    if (solution)
        solution->references++;
    return solution;
}

void solution_release(struct solution *solution)
{
    if (!solution || --solution->references > 0)
        return;
    model_free(solution->model);
    free(solution);
}

/* A model from the future, after the clock was set back, counts as old. */
static bool is_younger(const struct solution *solution, double seconds)
{
    double age = clock_unix() - solution->solved_at;
    return age >= 0 && age < seconds;
}

bool solution_suits(const struct solution *solution, const struct view *view,
                    const struct query *query)
{
    if (view->pinned && !query->unpinned && goal_equal(query->goal, goal_served(view->settings)))
        return solution == view->served;
    if (!solution || !goal_equal(solution->goal, query->goal))
        return false;
    if (solution->version == view->version ||
        (query->max_age > 0 && is_younger(solution, query->max_age)))
        return true;
    if (!query->tolerant || settings_are_facility(view->settings))
        return false;
    double half_life = view->settings->summary.half_life;
    double faded = half_life > 0 ? exp2((solution->present - view->present) / half_life) : 1;
    double missed = fabs(view->weight - faded * solution->weight);
    return missed <= ALWAYS_TOLERATED * view->weight ||
           (missed <= BRIEFLY_TOLERATED * view->weight && is_younger(solution, BRIEFLY_SECONDS));
}

void solution_encode(const struct solution *solution, struct encoder *encoder)
{
    encode_u32(encoder, solution->goal.k);
    encode_u32(encoder, solution->goal.objective);
    encode_u32(encoder, solution->goal.ball);
    encode_u32(encoder, solution->goal.on_kept);
    encode_u64(encoder, solution->revision);
    encode_f64(encoder, solution->solved_at);
    encode_u64(encoder, solution->version);
    encode_u64(encoder, solution->count);
    encode_f64(encoder, solution->weight);
    encode_f64(encoder, solution->present);
    model_encode(solution->model, encoder);
}

int solution_decode(struct decoder *decoder, struct solution **out)
{
    struct solution *solution = *out = solution_new();
    if (!solution)
        return -ENOMEM;
    solution->goal.k = decode_u32(decoder);
    uint32_t objective = decode_u32(decoder);
    if (decoder_require(decoder, objective <= OBJECTIVE_CENTER))
        solution->goal.objective = objective;
    solution->goal.ball = decode_u32(decoder);
    solution->goal.on_kept = decode_u32(decoder);
    solution->revision = decode_u64(decoder);
    solution->solved_at = decode_f64(decoder);
    solution->version = decode_u64(decoder);
    solution->count = decode_u64(decoder);
    solution->weight = decode_f64(decoder);
    solution->present = decode_f64(decoder);
    return model_decode(decoder, &solution->model);
}

struct view view_retain(struct view view)
{
    settings_retain(view.settings);
    solution_retain(view.served);
    return view;
}

void view_release(struct view *view)
{
    settings_release(view->settings);
    solution_release(view->served);
    *view = (struct view){0};
}
