/* Which model a call asks for, and the commands that need little more than that. */
#include "commands/query.h"

#include "commands/labelling.h"
#include "sessions/names.h"
#include "sessions/points.h"
#include "sessions/solving.h"

/* The most values in a model that the loop works with itself. */
#define MAX_LOOP_MODEL_VALUES 16384
/* Rows x dimensions x centers for about two milliseconds: more would hold up a worker's sessions.
 */
#define MAX_WORKER_WORK 1e8

static int refuse_facility(const struct call *call, const char *what)
{
    return error_set(call->error, SHOAL_EINVALID,
                     "%s does not apply to a facility session: its centers are the open facilities",
                     what);
}

static int read_goal(const struct call *call, struct goal *goal)
{
    const struct options *options = &call->options;
    const struct settings *settings = call->view.settings;
    *goal = goal_served(settings);
    if (!(options->given & (OPT(K) | OPT(OBJECTIVE) | OPT(REFINE) | OPT(ON))))
        return 0;
    if (option_get(options, OPTION_K))
        goal->k = (uint32_t)option_uint(options, OPTION_K, 0);
    goal->objective = option_choice(options, OPTION_OBJECTIVE, goal->objective);
    goal->ball = option_choice(options, OPTION_REFINE, REFINE_NONE) == REFINE_BALL;
    goal->on_kept = option_choice(options, OPTION_ON, ON_SUMMARY) == ON_KEPT;
    if (goal->on_kept && !settings->keeps_points)
        return error_set(
            call->error, SHOAL_EINVALID,
            "the session keeps no points; on: \"kept\" needs one that was created with "
            "keep: \"points\"");
    uint64_t solving = options->given & (OPT(K) | OPT(OBJECTIVE) | OPT(REFINE));
    if (settings_are_facility(settings) && !goal->on_kept && solving)
        return refuse_facility(call, option_name((enum option_id)__builtin_ctzll(solving)));
    return 0;
}

static int find_solution(struct call *call, const struct query *query, const struct solution **out)
{
    if (call->request)
        return solving_find(call->request, query, out);
    const struct view *view = &call->view;
    *out = view->served;
    bool at_hand = goal_equal(query->goal, goal_served(view->settings)) &&
                   solution_suits(*out, view, query) &&
                   (size_t)(*out)->model->k * (*out)->model->dims <= MAX_LOOP_MODEL_VALUES;
    return at_hand ? 0 : REQUEST_WAIT;
}

int query_solution(struct call *call, bool tolerant, const struct solution **out)
{
    struct query query = {
        .max_age = option_number(&call->options, OPTION_MAX_AGE, 0),
        .tolerant = tolerant,
    };
    if ((*out = call->solution))
        return 0;
    if (read_goal(call, &query.goal) < 0)
        return call->error->code;
    /* Labels on kept points agree with those of `labels`, unless the call asks for another model.
     */
    *out = call->session ? call->session->contents.on_kept : NULL;
    if (*out && tolerant && query.goal.on_kept &&
        !(call->options.given & (OPT(K) | OPT(OBJECTIVE) | OPT(REFINE))))
        return 0;
    return find_solution(call, &query, out);
}

bool solution_is_served(const struct call *call, const struct solution *solution)
{
    return solution == call->view.served ||
           goal_equal(solution->goal, goal_served(call->view.settings));
}

static int refuse_empty(const struct call *call)
{
    return error_set(call->error, SHOAL_EEMPTY, "the session has no points yet; add some first");
}

static int assign(struct call *call, const struct solution *solution, const struct points *points)
{
    const struct settings *settings = call->view.settings;
    struct batch batch = {0};
    struct labelling labelling = {0};
    int status;
    if ((status = points_read(points, settings, &batch, call->error)) == 0 &&
        (status = batch_screen(&batch, settings, 0, 0, call->error)) == 0 &&
        (status = labelling_assign(&labelling, &batch, solution, call)) == 0) {
        struct pack_entries map = pack_entries(call->result);
        labelling_pack(&labelling, &batch, call, &map);
        rejections_pack(&batch, &settings->fields, &map);
        if (solution_is_served(call, solution))
            names_pack_all(&settings->options, &map);
    }
    labelling_fini(&labelling);
    batch_fini(&batch);
    return status;
}

int command_assign(struct call *call)
{
    struct points points;
    const struct solution *solution = NULL;
    int status = points_parse(&call->params[1], option_get(&call->options, OPTION_FIELDS), &points,
                              call->error);
    if (status == 0)
        status = query_solution(call, true, &solution);
    if (status != 0)
        return status;
    if (!solution)
        return refuse_empty(call);
    const struct model *model = solution->model;
    if (labelling_check_work(points.n, model->dims, model->k, call->error) < 0)
        return call->error->code;
    if (call->session && (double)points.n * model->dims * model->k > MAX_WORKER_WORK) {
        call->solution = solution_retain((struct solution *)solution);
        return CALL_BULKY;
    }
    return assign(call, solution, &points);
}

int command_curve(struct call *call)
{
    if (settings_are_facility(call->view.settings))
        return refuse_facility(call, "curve");
    const struct query query = {
        .goal.objective = call->view.settings->summary.objective,
        .max_age = option_number(&call->options, OPTION_MAX_AGE, 0),
    };
    const struct solution *solution;
    int status = find_solution(call, &query, &solution);
    if (status != 0)
        return status;
    const struct model *model = solution ? solution->model : &(struct model){0};
    struct pack_entries map = pack_entries(call->result);
    pack_uint(pack_key(&map, "k"), model->k);
    array_pack_doubles(pack_key(&map, "costs"), model->curve, model->n_curve,
                       option_flag(&call->options, OPTION_PACKED));
    return 0;
}

static int reply_revision(struct call *call)
{
    const struct solution *served = call->session->contents.served;
    struct pack_entries map = pack_entries(call->result);
    pack_uint(pack_key(&map, "revision"), served ? served->revision : 0);
    return 0;
}

int command_pin(struct call *call)
{
    if (settings_are_facility(call->view.settings))
        return refuse_facility(call, "pin");
    const struct query query = {.goal = goal_served(call->view.settings), .unpinned = true};
    const struct solution *solution;
    int status = find_solution(call, &query, &solution);
    if (status != 0)
        return status;
    if (!solution || !call->session->contents.served)
        return refuse_empty(call);
    session_pin(call->session, true);
    return reply_revision(call);
}

int command_unpin(struct call *call)
{
    if (call->view.pinned)
        session_pin(call->session, false);
    return reply_revision(call);
}
