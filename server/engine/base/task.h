#ifndef SHOAL_ENGINE_TASK_H
#define SHOAL_ENGINE_TASK_H

#include <stdbool.h>

/* How a long computation talks to whoever runs it. A NULL task runs to its end, unwatched. */
struct task {
    /* Called every few milliseconds with the share done, rising from 0 to 1. Returning false
     * ends the computation with -ECANCELED. */
    bool (*proceed)(struct task *task, double fraction);
};

#endif
