/* A call that has left the loop for a worker, until it is answered. */
#ifndef SHOAL_COMMANDS_PENDING_H
#define SHOAL_COMMANDS_PENDING_H

#include "commands/dispatch.h"
#include "commands/gather.h"

/* The params of a call that may run on the loop. */
#define SMALL_CALL_BYTES 2048

/* Where a call goes, and with what right. */
struct route {
    const struct command *command;
    struct text session; /* empty if it has none */
    enum role role;
    struct gather *gather;
    double started_at; /* clock_steady */
};

/* Takes route->gather over and, if it needs it, *buffer, setting them to NULL. Errors: SHOAL_EBUSY.
 */
int pending_submit(struct caller *caller, struct route *route, const struct message *message,
                   char **buffer, struct error *error);

/* Whether a call of the caller's had that id. */
bool pending_cancel(struct caller *caller, uint64_t id);
void pending_abandon_all(struct caller *caller);

/* Answers a request with the error, or logs that of a notification. */
void caller_fail(struct caller *caller, const struct message *message, const struct error *error);
/* Counts a call that has ended, with the time that it took. */
void caller_measure(const struct caller *caller, const struct route *route);

#endif
