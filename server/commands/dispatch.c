#include "commands/dispatch.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"
#include "base/log.h"
#include "commands/gather.h"
#include "commands/watch.h"

#define MAX_BACKLOG_BYTES (8U << 20)
#define LOW_BACKLOG_BYTES (MAX_BACKLOG_BYTES / 2)
#define LARGE_REPLY_BYTES (256U << 10) /* set aside for a reply whose size is not known yet */
#define LOG_SECONDS 10
#define MAX_LOOP_CALL_BYTES 2048
#define MIN_URGENT_CALL_BYTES (32U << 10) /* worth waking a worker for, on its own */

/* A call that is with a worker. */
struct pending {
    struct request request;
    struct pending *prev, *next;
    struct caller *caller;
    const struct command *command;
    struct message message;
    struct gather *gather;
    struct pack reply;
    size_t charge; /* its share of the backlog */
    struct job make_room;
    char *buffer; /* holds the params, unless `params` does */
    char params[];
};

static bool wants_reply(const struct message *message)
{
    return message->kind == MESSAGE_REQUEST;
}

static void reply_error(struct caller *caller, const struct message *message,
                        const struct error *error)
{
    if (wants_reply(message)) {
        message_pack_error(&caller->output, message->id, error);
    } else if (caller->logged_at == 0 || clock_steady() - caller->logged_at > LOG_SECONDS) {
        caller->logged_at = clock_steady();
        log_line("a notification failed: %s: %s", shoal_code_name(error->code), error->text);
    }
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
    struct caller *caller = pending->caller;
    size_t kept = sizeof *pending + pending->reply.capacity +
                  (pending->buffer ? 0 : pending->message.body.size);
    free(pending->buffer);
    pending->buffer = NULL;
    size_t freed = pending->charge - kept; /* wraps around if the reply is the larger */
    pending->charge = kept;
    size_t before = atomic_fetch_sub(&caller->backlog, freed);
    if (before > LOW_BACKLOG_BYTES && before - freed <= LOW_BACKLOG_BYTES)
        sessions_post(caller->sessions, &pending->make_room, on_room);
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

static int run_on_worker(struct request *request)
{
    struct pending *pending = container_of(request, struct pending, request);
    if (pending->gather && !gather_is_complete(pending->gather))
        return REQUEST_WAIT;
    struct call call = {
        .gather = pending->gather,
        .result = &pending->reply,
        .error = &request->error,
        .request = request,
        .session = request->session,
        .view = request->session ? session_view(request->session) : (struct view){0},
    };
    pending->reply.size = 0;
    message_pack_reply(&pending->reply, pending->message.id);
    int status = command_run(pending->command, &pending->message, &call);
    if (status != REQUEST_WAIT)
        shrink(pending);
    else if (!request->progress && call.wants_progress && wants_reply(&pending->message))
        request->progress = on_progress;
    return status;
}

static void pending_free(struct pending *pending)
{
    gather_release(pending->gather);
    pack_fini(&pending->reply);
    free(pending->buffer);
    free(pending);
}

static void on_done(struct request *request)
{
    struct pending *pending = container_of(request, struct pending, request);
    struct caller *caller = pending->caller;
    if (request->error.code < 0)
        reply_error(caller, &pending->message, &request->error);
    else if (wants_reply(&pending->message))
        pack_move(&caller->output, &pending->reply);
    caller->backlog -= pending->charge;
    DL_DELETE(caller->pending, pending);
    pending_free(pending);
    caller->wake(caller);
}

/* Takes the params over, or copies them. NULL if memory runs out. */
static struct pending *pending_new(const struct message *message, char **buffer)
{
    /* Params that are copied are freed late, with the reply, unless they are kept apart. */
    size_t size = message->body.size;
    bool apart = size > MAX_LOOP_CALL_BYTES;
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

static int submit(struct caller *caller, const struct command *command, struct text session,
                  const struct message *message, char **buffer, struct error *error)
{
    struct pending *pending = pending_new(message, buffer);
    if (!pending)
        return error_no_memory(error);
    pending->caller = caller;
    pending->command = command;
    pending->charge = sizeof *pending + message->body.size +
                      (command->flags & COMMAND_LARGE_REPLY ? LARGE_REPLY_BYTES : 0);
    pending->request.caller = caller;
    pending->request.kind = command->kind;
    pending->request.run = run_on_worker;
    pending->request.done = on_done;
    int status = 0;
    if (command->flags & COMMAND_GATHERS)
        status =
            gather_start(caller, command, &pending->message, &pending->gather, &session, error);
    if (status == 0 && sessions_submit(caller->sessions, session, &pending->request) < 0)
        status = error_no_memory(error);
    if (status < 0) {
        pending_free(pending);
        return status;
    }
    caller->backlog += pending->charge;
    DL_APPEND(caller->pending, pending);
    if (message->body.size >= MIN_URGENT_CALL_BYTES)
        sessions_flush(caller->sessions);
    return 0;
}

static int run_on_loop(struct caller *caller, const struct command *command,
                       const struct message *message, struct view view, struct error *error)
{
    struct call call = {.result = &caller->output, .error = error, .caller = caller, .view = view};
    size_t start = caller->output.size;
    message_pack_reply(&caller->output, message->id);
    int status = command_run(command, message, &call);
    if (status != 0 || !wants_reply(message))
        caller->output.size = start;
    if (status == CALL_DEFERRED)
        caller_resume(caller);
    return status;
}

/* The published view will do if no call of this caller's can be about to change the session. */
static int try_on_loop(struct caller *caller, const struct command *command, struct text session,
                       const struct message *message, struct error *error)
{
    if (!(command->flags & COMMAND_TRIES_LOOP) || message->body.size > MAX_LOOP_CALL_BYTES)
        return REQUEST_WAIT;
    bool idle;
    const struct view *view = sessions_peek(caller->sessions, session, &idle);
    if (!view || !(idle || caller_is_idle(caller)))
        return REQUEST_WAIT;
    return run_on_loop(caller, command, message, *view, error);
}

static int route(struct caller *caller, const struct message *message, char **buffer,
                 struct error *error)
{
    const struct command *command;
    if (command_find(message->method, &command, error) < 0)
        return error->code;
    if (command->place == ON_LOOP)
        return message->body.size > MAX_LOOP_CALL_BYTES
                   ? command_usage(command, error)
                   : run_on_loop(caller, command, message, (struct view){0}, error);

    struct text session = {0};
    if (command->place == ON_SESSION && !message_first_text(message, &session))
        return command_usage(command, error);
    if (command->place == ON_SESSION && check_session_name(session, error) < 0)
        return error->code;
    int status = try_on_loop(caller, command, session, message, error);
    return status == REQUEST_WAIT ? submit(caller, command, session, message, buffer, error)
                                  : status;
}

void dispatch(struct caller *caller, const struct message *message, char *buffer)
{
    struct error error;
    /* The server asks nothing, so a reply means nothing to it. */
    if (message->kind != MESSAGE_REPLY && route(caller, message, &buffer, &error) < 0)
        reply_error(caller, message, &error);
    free(buffer);
}

bool caller_has_room(const struct caller *caller)
{
    return caller->backlog < MAX_BACKLOG_BYTES;
}

bool caller_resume(struct caller *caller)
{
    return watches_deliver(caller);
}

bool caller_cancel(struct caller *caller, uint64_t id)
{
    for (struct pending *pending = caller->pending; pending; pending = pending->next) {
        if (wants_reply(&pending->message) && pending->message.id == id) {
            sessions_cancel(caller->sessions, &pending->request);
            return true;
        }
    }
    return watches_cancel(caller, id);
}

void caller_leave(struct caller *caller)
{
    watches_end(caller);
    for (struct pending *pending = caller->pending; pending; pending = pending->next)
        sessions_abandon(caller->sessions, &pending->request);
}
