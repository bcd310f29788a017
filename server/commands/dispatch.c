#include "commands/dispatch.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "commands/pending.h"
#include "commands/watch.h"

#define LOG_SECONDS 10

void caller_fail(struct caller *caller, const struct message *message, const struct error *error)
{
    if (-error->code < METERS_CODES)
        sessions_meters(caller->service->sessions)->errors[-error->code]++;
    if (message->kind == MESSAGE_REQUEST) {
        message_pack_error(&caller->output, message->id, error);
    } else if (caller->logged_at == 0 || clock_steady() - caller->logged_at > LOG_SECONDS) {
        caller->logged_at = clock_steady();
        log_line("a notification failed: %s: %s", shoal_code_name(error->code), error->text);
    }
}

void caller_measure(const struct caller *caller, const struct route *route)
{
    struct meters *meters = sessions_meters(caller->service->sessions);
    histogram_observe(&meters->calls[command_index(route->command)],
                      clock_steady() - route->started_at);
}

static int find_session(const struct caller *caller, const struct message *message,
                        struct route *route, struct error *error)
{
    if (route->command->flags & COMMAND_GATHERS) {
        int status = gather_plan(caller, route->command, message, &route->gather, error);
        if (status == 0)
            route->session = text_of(route->gather->target);
        return status;
    }
    if (!message_first_text(message, &route->session))
        return command_usage(route->command, error);
    return check_session_name(route->session, error);
}

/* Every call passes here, so this is where its right is checked. A command that has no session of
 * its own, yet tells of sessions, narrows that down itself. */
static int find_route(const struct caller *caller, const struct message *message,
                      struct route *route, struct error *error)
{
    const struct access access = caller_access(caller);
    if (command_find(message->method, &route->command, error) < 0)
        return error->code;
    enum role needed = command_role(route->command);
    route->role = access_role(&access);
    if (route->command->place == ON_SESSION && route->role != ROLE_NONE) {
        if (find_session(caller, message, route, error) < 0)
            return error->code;
        route->role = access_role_on(&access, route->session);
    }
    return access_require(&access, route->role, needed, route->session, error);
}

static int run_on_loop(struct caller *caller, const struct route *route,
                       const struct message *message, struct view view, struct error *error)
{
    const struct access access = caller_access(caller);
    struct call call = {
        .result = &caller->output,
        .error = error,
        .access = &access,
        .role = route->role,
        .caller = caller,
        .view = view,
    };
    size_t start = caller->output.size;
    message_pack_reply(&caller->output, message->id);
    int status = command_run(route->command, message, &call);
    if (status != REQUEST_WAIT)
        caller_measure(caller, route);
    if (status != 0 || message->kind != MESSAGE_REQUEST)
        caller->output.size = start;
    if (status == CALL_DEFERRED)
        caller_resume(caller);
    return status;
}

/* Returns REQUEST_WAIT for a call that needs a worker. */
static int try_on_loop(struct caller *caller, const struct route *route,
                       const struct message *message, struct error *error)
{
    const struct command *command = route->command;
    bool small = message->body.size <= SMALL_CALL_BYTES;
    if (command->place == ON_LOOP)
        return small ? run_on_loop(caller, route, message, (struct view){0}, error)
                     : command_usage(command, error);
    if (!small || !(command->flags & COMMAND_TRIES_LOOP))
        return REQUEST_WAIT;
    /* The published view will do if no call of this caller's can be about to change the session. */
    bool idle;
    const struct view *view = sessions_peek(caller->service->sessions, route->session, &idle);
    if (!view || !(idle || caller_is_idle(caller)))
        return REQUEST_WAIT;
    return run_on_loop(caller, route, message, *view, error);
}

void dispatch(struct caller *caller, const struct message *message, char *buffer)
{
    struct error error;
    struct route route = {.started_at = clock_steady()};
    /* The server asks nothing, so a reply means nothing to it. */
    if (message->kind != MESSAGE_REPLY) {
        int status = find_route(caller, message, &route, &error);
        if (status == 0)
            status = try_on_loop(caller, &route, message, &error);
        if (status == REQUEST_WAIT)
            status = pending_submit(caller, &route, message, &buffer, &error);
        if (status < 0)
            caller_fail(caller, message, &error);
    }
    gather_release(route.gather);
    free(buffer);
}

bool caller_resume(struct caller *caller)
{
    return watches_deliver(caller);
}

bool caller_cancel(struct caller *caller, uint64_t id)
{
    return pending_cancel(caller, id) || watches_cancel(caller, id);
}

void caller_leave(struct caller *caller)
{
    watches_end(caller);
    pending_abandon_all(caller);
}
