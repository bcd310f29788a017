#include "sessions/solving.h"

#include <errno.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"
#include "engine/solve/solve.h"
#include "sessions/session.h"
#include "sessions/worker.h"

#define SLOW_WORK 2e8 /* points x centers x dimensions: about a second */
#define REPORT_SECONDS 0.05

struct solving {
    struct solving *next;
    struct session *session;
    bool served;
    bool slow;
    size_t n_waiting;
    atomic_bool stopped;

    /* The solver thread's, until it posts `job` back. */
    struct job job;
    struct task task;
    struct cloud *cloud;
    struct solve_options options;
    struct solution *previous;
    struct solution *result;
    int status;
    double reported_at;

    struct job report;
    atomic_bool reporting; /* `report` is queued */
    _Atomic double fraction;
};

/* Progress travels from the solver to the worker, which knows who waits, and on to the loop. */

struct progress {
    struct job job;
    struct request *request;
    double fraction;
};

static void deliver_progress(struct job *job)
{
    struct progress *progress = container_of(job, struct progress, job);
    progress->request->progress(progress->request, progress->fraction);
    free(progress);
}

static void on_report(struct job *job)
{
    struct solving *solving = container_of(job, struct solving, report);
    for (struct request *request = solving->session->parked; request; request = request->next) {
        bool wanted = request->awaited == solving && request->joined && request->progress;
        struct progress *progress = wanted ? malloc(sizeof *progress) : NULL;
        if (progress) {
            *progress = (struct progress){{.run = deliver_progress}, request, solving->fraction};
            jobs_push(&request->worker->outbox, &progress->job);
        }
    }
    solving->reporting = false;
}

static bool proceed(struct task *task, double fraction)
{
    struct solving *solving = container_of(task, struct solving, task);
    double now = clock_steady();
    if (now - solving->reported_at >= REPORT_SECONDS && !solving->reporting) {
        solving->reported_at = now;
        solving->fraction = fraction;
        solving->reporting = true;
        queue_post(&solving->session->worker->crew.queue, &solving->report, on_report);
    }
    return !solving->stopped;
}

static void keep_exploratory(struct session *session, struct solution *solution)
{
    size_t slot = 0;
    while (slot < SESSION_EXPLORATORY_MODELS - 1 && session->exploratory[slot] &&
           !goal_equal(session->exploratory[slot]->goal, solution->goal))
        slot++;
    solution_release(session->exploratory[slot]);
    for (; slot > 0; slot--)
        session->exploratory[slot] = session->exploratory[slot - 1];
    session->exploratory[0] = solution_retain(solution);
}

static void serve(struct session *session, struct solution *solution)
{
    solution_release(session->served);
    session->served = solution_retain(solution);
}

static void install(struct solving *solving)
{
    struct session *session = solving->session;
    solving->result->revision = ++session->revision;
    solving->result->solved_at = clock_unix();
    if (solving->served)
        serve(session, solving->result);
    else
        keep_exploratory(session, solving->result);
    saving_note(session, solving->served ? UNSAVED_MODEL : UNSAVED_REVISION);
}

static void solving_free(struct solving *solving)
{
    cloud_free(solving->cloud);
    solution_release(solving->previous);
    solution_release(solving->result);
    free(solving);
}

static void on_solved(struct job *job)
{
    struct solving *solving = container_of(job, struct solving, job);
    struct session *session = solving->session;
    bool solved = solving->status == 0 && !solving->stopped;
    LL_DELETE(session->solves, solving);
    if (solved)
        install(solving);
    for (struct request *request = session->parked; request; request = request->next) {
        if (request->awaited != solving)
            continue;
        if (request->joined && solved)
            request->solution = solution_retain(solving->result);
        else if (request->joined && solving->status == -ENOMEM)
            (void)error_no_memory(&request->error);
        request->awaited = NULL;
        request->joined = false;
    }
    solving_free(solving);
    worker_resume(session);
}

static void run_solve(struct job *job)
{
    struct solving *solving = container_of(job, struct solving, job);
    solving->status = solving->stopped ? -ECANCELED
                                       : solve(solving->cloud, &solving->options, &solving->task,
                                               &solving->result->model);
    queue_post(&solving->session->worker->crew.queue, job, on_solved);
}

/* Without its model and revision. NULL if memory runs out. */
static struct solution *solution_of_now(const struct state *state, struct goal goal)
{
    struct solution *solution = solution_new();
    if (solution) {
        solution->goal = goal;
        solution->version = state->version;
        solution->count = state->count;
        solution->weight = state->weight;
    }
    return solution;
}

/* NULL if memory runs out. */
static struct solving *start(struct session *session, struct goal goal, bool served)
{
    const struct state *state = session->state;
    struct solving *solving = calloc(1, sizeof *solving);
    if (!solving)
        return NULL;
    solving->result = solution_of_now(state, goal);
    if (!solving->result || summary_cloud(state->summary, &solving->cloud) < 0) {
        solving_free(solving);
        return NULL;
    }
    solving->session = session;
    solving->served = served;
    solving->slow = (double)solving->cloud->n * goal.k * solving->cloud->dims > SLOW_WORK;
    solving->task.proceed = proceed;
    solving->previous = served ? solution_retain(session->served) : NULL;
    solving->options = (struct solve_options){
        .k = goal.k,
        .seed = state->settings->summary.seed,
        .previous = solving->previous ? solving->previous->model : NULL,
    };
    LL_PREPEND(session->solves, solving);
    struct crews *crews = session->worker->crews;
    queue_post(solving->slow ? &crews->slow.queue : &crews->quick.queue, &solving->job, run_solve);
    return solving;
}

/* Served models are solved one after the other, since each inherits its ids from the last. */
static struct solving *find_running(const struct session *session, struct goal goal, bool served)
{
    struct solving *solving = session->solves;
    while (solving &&
           (solving->served != served || !(served || goal_equal(solving->result->goal, goal))))
        solving = solving->next;
    return solving;
}

static int await(struct request *request, struct goal goal)
{
    struct session *session = request->session;
    bool served = goal_equal(goal, goal_served(session->state->settings));
    struct solving *solving = find_running(session, goal, served);
    if (!solving)
        solving = start(session, goal, served);
    if (!solving)
        return error_no_memory(&request->error);
    solving->n_waiting++;
    request->awaited = solving;
    request->joined = !solving->stopped && solving->result->version == session->state->version &&
                      goal_equal(solving->result->goal, goal);
    /* Its caller may be gone already. */
    return solving_leave(request) ? request_cancelled(request) : REQUEST_WAIT;
}

static int read_off_facilities(struct session *session, struct error *error)
{
    const struct state *state = session->state;
    struct solution *solution = solution_of_now(state, goal_served(state->settings));
    int status = solution ? summary_model(state->summary, &solution->model) : -ENOMEM;
    if (status == 0) {
        solution->revision = session->revision;
        solution->solved_at = clock_unix();
        serve(session, solution);
    }
    solution_release(solution);
    return status < 0 ? error_no_memory(error) : 0;
}

static const struct solution *find_fresh(const struct session *session, const struct query *query)
{
    struct view view = session_view(session);
    if (goal_equal(query->goal, goal_served(view.settings)))
        return solution_suits(session->served, &view, query) ? session->served : NULL;
    for (size_t i = 0; i < SESSION_EXPLORATORY_MODELS; i++)
        if (solution_suits(session->exploratory[i], &view, query))
            return session->exploratory[i];
    return NULL;
}

int solving_find(struct request *request, const struct query *query, const struct solution **out)
{
    struct session *session = request->session;
    const struct settings *settings = session->state->settings;
    struct summary_stats stats = state_summary_stats(session->state);
    *out = request->solution ? request->solution : find_fresh(session, query);
    if (*out || stats.facilities == 0)
        return 0;
    if (settings_are_facility(settings)) {
        int status = read_off_facilities(session, &request->error);
        *out = session->served;
        return status;
    }
    if (!stats.lossless && query->goal.k > settings->summary.capacity / 4)
        return error_set(&request->error, SHOAL_EINVALID,
                         "k = %u needs a capacity of at least %u, but the session has %u; ask for "
                         "a smaller k, or raise the capacity with configure",
                         query->goal.k, 4 * query->goal.k, settings->summary.capacity);
    return await(request, query->goal);
}

bool solving_leave(struct request *request)
{
    struct solving *solving = request->awaited;
    if (request->abandoned && solving->slow)
        request->cancelled = true;
    if (!request->cancelled)
        return false;
    if (solving->n_waiting == 1) {
        solving->stopped = true;
        return false;
    }
    solving->n_waiting--;
    request->awaited = NULL;
    request->joined = false;
    return true;
}

void solving_forget(struct session *session)
{
    for (struct solving *solving = session->solves; solving; solving = solving->next)
        solving->stopped = true;
    serve(session, NULL);
    for (size_t i = 0; i < SESSION_EXPLORATORY_MODELS; i++) {
        solution_release(session->exploratory[i]);
        session->exploratory[i] = NULL;
    }
}
