/* Fetches the sessions that `copy` and `merge` read from, which may be with other workers.
 *
 * The loop sends a request to each source, and then the call to its target, where it waits until
 * they are all back. So the call keeps its place among its caller's calls to every one of those
 * sessions, sees only what is stored, and can never be part of a cycle of waiting calls. */
#ifndef SHOAL_COMMANDS_GATHER_H
#define SHOAL_COMMANDS_GATHER_H

#include "commands/command.h"

struct caller;

struct source {
    struct request request; /* its `error` tells whether there is a capture */
    struct gather *gather;
    struct capture capture;
    char name[LIMIT_NAME_BYTES + 1];
};

struct gather {
    struct sessions *sessions;
    size_t references; /* the loop's */
    atomic_size_t missing;
    struct request nudge;
    char target[LIMIT_NAME_BYTES + 1];
    size_t n;
    struct source sources[];
};

/* On the loop: reads the names, and checks that the caller may read the sources. The caller
 * releases *out, even on failure. Errors: SHOAL_EINVALID, SHOAL_ETOO_LARGE, SHOAL_EFORBIDDEN,
 * SHOAL_EBUSY. */
int gather_plan(const struct caller *caller, const struct command *command,
                const struct message *message, struct gather **out, struct error *error);
/* On the loop: sends for the sources. Errors: SHOAL_EBUSY. */
int gather_start(struct gather *gather, const struct caller *caller, struct error *error);
/* On the loop. Accepts NULL. */
void gather_release(struct gather *gather);

static inline bool gather_is_complete(const struct gather *gather)
{
    return gather->missing == 0;
}

/* The caller finishes *out, even on failure. Errors: the source's own, SHOAL_EBUSY. */
int source_decode(const struct source *source, struct contents *out, struct error *error);

#endif
