/* Work in numbered parts, shared out among threads that last as long as the work. */
#ifndef SHOAL_ENGINE_TEAM_H
#define SHOAL_ENGINE_TEAM_H

#include <stdatomic.h>
#include <stddef.h>

#include "engine/base/task.h"

/* Starts zeroed but for the first two members. */
struct team {
    /* Returns 0 or a negative errno code, and soon once `error` is set. */
    int (*work)(struct team *team, size_t part);
    size_t n_parts;
    atomic_size_t next_part;
    atomic_int error;
};

/* The calling thread only waits, and tells the task `progress` every few milliseconds.
 * Errors: those of `work`, ECANCELED, and ENOMEM if no thread can be started. */
int team_run(struct team *team, unsigned n_threads, struct task *task, double progress);

#endif
