#include "commands/pending.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/failure.h"

#define MAX_BACKLOG_BYTES (8U << 20)
#define LOW_BACKLOG_BYTES (MAX_BACKLOG_BYTES / 2)
#define LARGE_REPLY_BYTES (256U << 10)    /* set aside for a reply whose size is not known yet */
#define MIN_URGENT_CALL_BYTES (32U << 10) /* worth waking a worker for, on its own */

struct pending {
    struct request request;
    struct pending *prev, *next;
    struct caller *caller;
    struct route route;
    struct access access;
    struct message message;
    struct pack reply;
    size_t charge; /* its share of the backlog */
    struct job make_room;

    /* What a bulky call runs on, once its worker is done with it. */
    struct view view;
    struct solution *solution;

    char *buffer; /* holds the params, unless `params` does */
    char params[];
};

bool caller_has_room(const struct caller *caller)
{
    const struct service *service = caller->service;
    return caller->backlog < MAX_BACKLOG_BYTES &&
           (service->backlog < service->max_backlog || caller_is_idle(caller));
}

/* From any thread. Returns whether that has made room for a caller that may be waiting. */
static bool charge(struct pending *pending, size_t bytes)
{
    size_t change = bytes - pending->charge; /* wraps around if it is less */
    pending->charge = bytes;
    pending->caller->service->backlog += change;
    size_t before = atomic_fetch_add(&pending->caller->backlog, change);
    return before > LOW_BACKLOG_BYTES && before + change <= LOW_BACKLOG_BYTES;
}

static void on_room(struct job *job)
{
    struct caller *caller = container_of(job, struct pending, make_room)->caller;
    caller->wake(caller);
}

/* A call that has run needs its params no more, though its reply may wait long for a commit. Giving
 * that room back at once lets a deep pipeline flow through a short queue. */
static void shrink(struct pending *pending)
{
    size_t params = pending->buffer ? 0 : pending->message.body.size;
    free(pending->buffer);
    pending->buffer = NULL;
    if (charge(pending, sizeof *pending + params + pending->reply.capacity))
        sessions_post(pending->caller->service->sessions, &pending->make_room, on_room);
}

static void on_progress(struct request *request, double fraction)
{
    struct pending *pending = container_of(request, struct pending, request);
    struct pack *output = &pending->caller->output;
    message_pack_notification(output, "progress");
    pack_list(output, 2);
    pack_uint(output, pending->message.id);
    pack_double(output, fraction);
    pending->caller->wake(pending->caller);
}

static int run(struct pending *pending, struct call *call)
{
    call->access = &pending->access;
    call->role = pending->route.role;
    call->gather = pending->route.gather;
    call->result = &pending->reply;
    call->error = &pending->request.error;
    pending->reply.size = 0;
    message_pack_reply(&pending->reply, pending->message.id);
    return command_run(pending->route.command, &pending->message, call);
}

static int run_on_worker(struct request *request)
{
    struct pending *pending = container_of(request, struct pending, request);
    if (pending->route.gather && !gather_is_complete(pending->route.gather))
        return REQUEST_WAIT;
    struct call call = {
        .request = request,
        .session = request->session,
        .view = request->session ? session_view(request->session) : (struct view){0},
    };
    int status = run(pending, &call);
    if (status == CALL_BULKY) {
        pending->view = view_retain(call.view);
        pending->solution = call.solution;
        return 0;
    }
    if (status != REQUEST_WAIT)
        shrink(pending);
    else if (!request->progress && call.wants_progress && pending->message.kind == MESSAGE_REQUEST)
        request->progress = on_progress;
    return status;
}

static void pending_free(struct pending *pending)
{
    gather_release(pending->route.gather);
    tokens_release(pending->access.tokens);
    view_release(&pending->view);
    solution_release(pending->solution);
    pack_fini(&pending->reply);
    free(pending->buffer);
    free(pending);
}

static void answer(struct job *job)
{
    struct pending *pending = container_of(job, struct pending, request.job);
    struct caller *caller = pending->caller;
    caller_measure(caller, &pending->route);
    if (pending->request.error.code < 0)
        caller_fail(caller, &pending->message, &pending->request.error);
    else if (pending->message.kind == MESSAGE_REQUEST)
        pack_move(&caller->output, &pending->reply);
    charge(pending, 0);
    DL_DELETE(caller->pending, pending);
    pending_free(pending);
    caller->wake(caller);
}

static void run_in_bulk(struct job *job)
{
    struct pending *pending = container_of(job, struct pending, request.job);
    struct request *request = &pending->request;
    request->error.code =
        request->cancelled
            ? request_cancelled(request)
            : run(pending, &(struct call){.view = pending->view, .solution = pending->solution});
    sessions_post(pending->caller->service->sessions, job, answer);
}

static void on_done(struct request *request)
{
    struct pending *pending = container_of(request, struct pending, request);
    request->session = NULL; /* it may leave memory from here on */
    if (pending->solution && request->error.code == 0)
        sessions_offload(pending->caller->service->sessions, &request->job, run_in_bulk);
    else
        answer(&request->job);
}

/* Takes the params over, or copies them. NULL if memory runs out. */
static struct pending *pending_new(const struct message *message, char **buffer)
{
    /* Params that are copied are freed late, with the reply, unless they are kept apart. */
    size_t size = message->body.size;
    bool apart = size > SMALL_CALL_BYTES;
    struct pending *pending = malloc(sizeof *pending + (apart ? 0 : size));
    if (!pending)
        return NULL;
    *pending = (struct pending){.message = *message, .buffer = *buffer};
    if (*buffer) {
        *buffer = NULL;
        return pending;
    }
    char *copy = apart ? (pending->buffer = malloc(size)) : pending->params;
    if (!copy) {
        free(pending);
        return NULL;
    }
    pending->message.body.data = memcpy(copy, message->body.data, size);
    return pending;
}

int pending_submit(struct caller *caller, struct route *route, const struct message *message,
                   char **buffer, struct error *error)
{
    struct sessions *sessions = caller->service->sessions;
    struct pending *pending = pending_new(message, buffer);
    if (!pending)
        return error_no_memory(error);
    pending->caller = caller;
    pending->route = *route;
    route->gather = NULL;
    pending->access = caller_access(caller);
    tokens_retain(pending->access.tokens);
    pending->request.caller = caller;
    pending->request.kind = route->command->kind;
    pending->request.run = run_on_worker;
    pending->request.done = on_done;
    if ((pending->route.gather && gather_start(pending->route.gather, caller, error) < 0) ||
        sessions_submit(sessions, route->session, &pending->request) < 0) {
        pending_free(pending);
        return error_no_memory(error);
    }
    charge(pending, sizeof *pending + message->body.size +
                        (route->command->flags & COMMAND_LARGE_REPLY ? LARGE_REPLY_BYTES : 0));
    DL_APPEND(caller->pending, pending);
    if (message->body.size >= MIN_URGENT_CALL_BYTES)
        sessions_flush(sessions);
    return 0;
}

bool pending_cancel(struct caller *caller, uint64_t id)
{
    for (struct pending *pending = caller->pending; pending; pending = pending->next) {
        if (pending->message.kind == MESSAGE_REQUEST && pending->message.id == id) {
            sessions_cancel(caller->service->sessions, &pending->request);
            return true;
        }
    }
    return false;
}

void pending_abandon_all(struct caller *caller)
{
    for (struct pending *pending = caller->pending; pending; pending = pending->next)
        sessions_abandon(caller->service->sessions, &pending->request);
}
