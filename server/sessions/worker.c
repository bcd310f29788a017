/* A request that has to wait is parked, and its caller's later requests to that session are parked
 * behind it. Other callers go on. */
#include "sessions/worker.h"

#include <math.h>
#include <utlist.h>

#include "base/clock.h"
#include "sessions/session.h"
#include "sessions/solving.h"

void *worker_serve(void *crew)
{
    struct worker *worker = container_of(crew, struct worker, crew);
    struct jobs jobs = {0};
    for (double deadline = INFINITY; queue_take_all(&worker->crew.queue, deadline, &jobs);) {
        for (struct job *job; (job = jobs_pop(&jobs));) {
            worker->crew.busy_since = clock_steady();
            job->run(job);
            queue_post_all(&worker->crews->loop, &worker->outbox);
        }
        deadline = saving_commit_due(worker);
        worker->crew.busy_since = 0;
        queue_post_all(&worker->crews->loop, &worker->outbox);
    }
    return NULL;
}

static void finish(struct request *request, int status)
{
    request->error.code = status;
    solution_release(request->solution);
    request->solution = NULL;
    request->view = view_retain(session_view(request->session));
    request->bytes = session_bytes(request->session);
    request->resident =
        request->session->transfers || monitor_is_alarmed(&request->session->monitor);
    jobs_move(&request->events, &request->session->monitor.events);
    saving_release(request);
}

/* The same caller's request that is parked next ahead of this one, or NULL. */
static const struct request *find_ahead(const struct request *request)
{
    const struct request *first = request->session->parked;
    if (!first || request == first)
        return NULL;
    /* One that has just arrived is not in the list, and comes after its last. */
    const struct request *other = request->prev ? request->prev : first->prev;
    while (other != first && other->caller != request->caller)
        other = other->prev;
    return other->caller == request->caller ? other : NULL;
}

static int attempt(struct request *request)
{
    struct session *session = request->session;
    if (request->awaited && !solving_leave(request))
        return REQUEST_WAIT;
    if (request->cancelled)
        return request_cancelled(request);
    if (request->error.code < 0) /* its solve failed */
        return request->error.code;

    /* A read that has joined a solve has its points fixed, so ingest can pass it unseen. */
    const struct request *ahead = find_ahead(request);
    request->passing = ahead != NULL;
    if (ahead && !(request->kind == REQUEST_INGEST && ahead->kind == REQUEST_READ && ahead->joined))
        return REQUEST_WAIT;

    if (!session->loaded && session->saving.committing) /* the store is not up to date yet */
        return REQUEST_WAIT;
    if (!session->loaded && session_load(session, &request->error) < 0)
        return request->error.code;
    monitor_follow(session, request->interests);
    return request->run(request);
}

static void admit(struct request *request)
{
    int status = attempt(request);
    if (status == REQUEST_WAIT)
        DL_APPEND(request->session->parked, request);
    else
        finish(request, status);
}

/* Requests stay parked while they run, so that a change to the session reaches all that wait. */
void worker_resume(struct session *session)
{
    struct request *request;
    struct request *next;
    DL_FOREACH_SAFE (session->parked, request, next) {
        int status = attempt(request);
        if (status != REQUEST_WAIT) {
            DL_DELETE(session->parked, request);
            finish(request, status);
        }
    }
}

void worker_receive(struct job *job)
{
    struct request *request = container_of(job, struct request, job);
    job->run = request_come_back;
    if (!request->session) {
        request->error.code = request->run(request);
        jobs_push(&request->worker->outbox, job);
    } else if (request->run) {
        admit(request);
    } else {
        worker_resume(request->session);
        finish(request, 0);
    }
}
