#include "sessions/solving.h"

#include <errno.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"

#include "sessions/problem.h"
#include "sessions/session.h"
#include "sessions/worker.h"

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
    struct problem problem;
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

static void hold(struct solution **slot, struct solution *solution)
{
    solution_retain(solution);
    solution_release(*slot);
    *slot = solution;
}

static void install(struct session *session, struct solution *solution, bool served)
{
    struct contents *contents = &session->contents;
    solution->revision = ++session->revision;
    solution->solved_at = clock_unix();
    if (served) {
        monitor_note_model(session, contents->served ? contents->served->model : NULL,
                           solution->model);
        hold(&contents->served, solution);
        saving_note(session, UNSAVED_MODEL);
    } else if (solution->goal.on_kept) {
        hold(&contents->on_kept, solution);
        saving_note(session, UNSAVED_KEPT_MODEL);
    } else {
        keep_exploratory(session, solution);
        saving_note(session, UNSAVED_REVISION);
    }
}

static void solving_free(struct solving *solving)
{
    problem_fini(&solving->problem);
    free(solving);
}

static void on_solved(struct job *job)
{
    struct solving *solving = container_of(job, struct solving, job);
    struct session *session = solving->session;
    bool solved = solving->status == 0 && !solving->stopped;
    LL_DELETE(session->solves, solving);
    if (solved)
        install(session, solving->problem.result, solving->served);
    for (struct request *request = session->parked; request; request = request->next) {
        if (request->awaited != solving)
            continue;
        if (request->joined && solved)
            request->solution = solution_retain(solving->problem.result);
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
    solving->status =
        solving->stopped ? -ECANCELED : problem_solve(&solving->problem, &solving->task);
    queue_post(&solving->session->worker->crew.queue, job, on_solved);
}

static struct queue *queue_for(const struct solving *solving)
{
    struct crews *crews = solving->session->worker->crews;
    return solving->slow ? &crews->slow.queue : &crews->quick.queue;
}

/* One that has not begun ends at once, since those ahead of it may take hours. */
static void stop(struct solving *solving)
{
    if (!atomic_exchange(&solving->stopped, true) &&
        queue_withdraw(queue_for(solving), &solving->job))
        run_solve(&solving->job);
}

/* NULL if memory runs out. */
static struct solving *start(struct session *session, struct goal goal, bool served)
{
    struct solving *solving = calloc(1, sizeof *solving);
    if (!solving)
        return NULL;
    if (problem_init(&solving->problem, &session->contents, goal, served) < 0) {
        solving_free(solving);
        return NULL;
    }
    solving->problem.options.threads = session->worker->crews->options.workers;
    solving->session = session;
    solving->served = served;
    solving->slow = problem_is_slow(&solving->problem);
    solving->task.proceed = proceed;
    LL_PREPEND(session->solves, solving);
    queue_post(queue_for(solving), &solving->job, run_solve);
    return solving;
}

/* Served models are solved one after the other, since each inherits its ids from the last. */
static struct solving *find_running(const struct session *session, struct goal goal, bool served)
{
    struct solving *solving = session->solves;
    while (solving && (solving->served != served ||
                       !(served || goal_equal(solving->problem.result->goal, goal))))
        solving = solving->next;
    return solving;
}

static int await(struct request *request, struct goal goal)
{
    struct session *session = request->session;
    bool served = goal_equal(goal, goal_served(session->contents.state->settings));
    struct solving *solving = find_running(session, goal, served);
    if (!solving)
        solving = start(session, goal, served);
    if (!solving)
        return error_no_memory(&request->error);
    solving->n_waiting++;
    request->awaited = solving;
    request->joined = !solving->stopped &&
                      solving->problem.result->version == session->contents.state->version &&
                      goal_equal(solving->problem.result->goal, goal);
    /* Its caller may be gone already. */
    return solving_leave(request) ? request_cancelled(request) : REQUEST_WAIT;
}

static int read_off_facilities(struct session *session, struct error *error)
{
    const struct state *state = session->contents.state;
    struct solution *solution = solution_draft(state, goal_served(state->settings));
    int status = solution ? summary_model(state->summary, &solution->model) : -ENOMEM;
    if (status == 0) {
        solution->revision = session->revision;
        solution->solved_at = clock_unix();
        hold(&session->contents.served, solution);
    }
    solution_release(solution);
    return status < 0 ? error_no_memory(error) : 0;
}

static const struct solution *find_fresh(const struct session *session, const struct query *query)
{
    struct view view = session_view(session);
    if (query->goal.on_kept)
        return solution_suits(session->contents.on_kept, &view, query) ? session->contents.on_kept
                                                                       : NULL;
    if (goal_equal(query->goal, goal_served(view.settings)))
        return solution_suits(session->contents.served, &view, query) ? session->contents.served
                                                                      : NULL;
    for (size_t i = 0; i < SESSION_EXPLORATORY_MODELS; i++)
        if (solution_suits(session->exploratory[i], &view, query))
            return session->exploratory[i];
    return NULL;
}

int solving_find(struct request *request, const struct query *query, const struct solution **out)
{
    struct session *session = request->session;
    const struct settings *settings = session->contents.state->settings;
    struct summary_stats stats = state_summary_stats(session->contents.state);
    if (request->kind == REQUEST_READ)
        session->queried_at = clock_unix();
    *out = request->solution ? request->solution : find_fresh(session, query);
    if (*out || stats.facilities == 0)
        return 0;
    if (query->goal.on_kept)
        return await(request, query->goal);
    if (settings_are_facility(settings)) {
        int status = read_off_facilities(session, &request->error);
        *out = session->contents.served;
        return status;
    }
    if (!stats.lossless && query->goal.k > settings->summary.capacity / 4)
        return error_set(&request->error, SHOAL_EINVALID,
                         "k = %u needs a capacity of at least %u, but the session has %u; ask for "
                         "a smaller k, or raise the capacity with configure",
                         query->goal.k, 4 * query->goal.k, settings->summary.capacity);
    if ((uint64_t)stats.facilities * settings->summary.dims * query->goal.k > LIMIT_SOLVE_WORK)
        return error_set(&request->error, SHOAL_ETOO_LARGE,
                         "facilities x dimensions x k may be at most 2^40; ask for a smaller k");
    return await(request, query->goal);
}

bool solving_leave(struct request *request)
{
    struct solving *solving = request->awaited;
    if (request->abandoned && solving->slow && request->kind != REQUEST_INGEST)
        request->cancelled = true;
    if (!request->cancelled)
        return false;
    if (solving->n_waiting == 1) {
        stop(solving);
        return false;
    }
    solving->n_waiting--;
    request->awaited = NULL;
    request->joined = false;
    return true;
}

int solving_serve_now(struct session *session)
{
    struct problem problem;
    int status = problem_init(&problem, &session->contents,
                              goal_served(session->contents.state->settings), true);
    if (status == 0)
        status = problem_solve(&problem, NULL);
    if (status == 0)
        install(session, problem.result, true);
    problem_fini(&problem);
    return status;
}

void solving_stop_served(struct session *session)
{
    for (struct solving *solving = session->solves; solving; solving = solving->next)
        if (solving->served)
            stop(solving);
}

void solving_forget(struct session *session)
{
    for (struct solving *solving = session->solves; solving; solving = solving->next)
        stop(solving);
    for (struct request *request = session->parked; request; request = request->next)
        hold(&request->solution, NULL);
    for (size_t i = 0; i < SESSION_EXPLORATORY_MODELS; i++) {
        solution_release(session->exploratory[i]);
        session->exploratory[i] = NULL;
    }
}
