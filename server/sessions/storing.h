/* The store thread: writes all that the workers have handed it as one transaction, and between
 * transactions looks after the disk. */
#ifndef SHOAL_SESSIONS_STORING_H
#define SHOAL_SESSIONS_STORING_H

#include "sessions/worker.h"

struct save {
    struct save *next;
    struct store_change change;
    struct session *session;
    struct pack description;
    bool creates;
};

/* One worker's share of a transaction. Its job goes back to the worker, with `error` filled in. */
struct commit {
    struct job job;
    struct worker *worker;
    struct save *saves;
    struct error error;
};

/* The thread, for crew_start. */
void *storing_serve(void *crew);

/* Counts the calling thread's CPU time from `since` as spent on saving. */
void storing_count_cpu(struct crews *crews, double since);

/* While the disk fails, writes are refused before they change anything, so that reads do not fail
 * with them. Errors: SHOAL_ESTORAGE. */
int storing_check_disk(const struct crews *crews, struct error *error);

#endif
