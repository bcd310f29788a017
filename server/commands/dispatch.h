/* Turns messages into replies. It knows no sockets: a transport embeds a caller, feeds it messages
 * and sends on what appears in its output. All of it is for the loop's thread. */
#ifndef SHOAL_COMMANDS_DISPATCH_H
#define SHOAL_COMMANDS_DISPATCH_H

#include "commands/access.h"
#include "proto/message.h"
#include "sessions/sessions.h"

/* What all callers share. */
struct service {
    struct sessions *sessions;
    struct tokens *tokens; /* NULL if none are needed; a reload replaces them */
    size_t max_connections;
    size_t max_backlog; /* past it, each caller has one call under way at a time */
    atomic_size_t backlog;
};

/* Starts zeroed, but for the first two. It must stay until it is idle. */
struct caller {
    struct service *service;
    /* Called, though never from dispatch, when a call has ended, or has made output or room. */
    void (*wake)(struct caller *caller);
    struct pack output; /* whole messages */
    size_t unsent;      /* the transport's count of bytes that it took, and still holds */

    struct identity identity; /* set by `auth`, or by the transport */

    struct watch *watches;
    struct pending *pending;
    double logged_at;
    atomic_size_t backlog; /* bytes that the pending calls hold, or may come to */
};

/* `buffer` is NULL, or the allocation that `message` lies in, which dispatch then owns. */
void dispatch(struct caller *caller, const struct message *message, char *buffer);

/* Borrowed, until the tokens are reloaded. */
static inline struct access caller_access(const struct caller *caller)
{
    return (struct access){caller->service->tokens, caller->identity};
}

/* Whether it has yet to show a token that it needs. */
static inline bool caller_is_stranger(const struct caller *caller)
{
    const struct access access = caller_access(caller);
    return access.tokens && access_role(&access) == ROLE_NONE;
}

/* False while the caller has enough under way, and its transport should not read. */
bool caller_has_room(const struct caller *caller);

static inline bool caller_is_idle(const struct caller *caller)
{
    return !caller->pending;
}

/* Call it when `output` or `unsent` has shrunk: it adds the events that waited for room, and
 * says whether there were any. */
bool caller_resume(struct caller *caller);

/* Whether a call with that id was under way. */
bool caller_cancel(struct caller *caller, uint64_t id);

/* No more messages will come. Watches and long calls end; the others run to their end. */
void caller_leave(struct caller *caller);

#endif
