/* A worker: the thread that runs the requests of its sessions, in their order. */
#ifndef SHOAL_SESSIONS_WORKER_H
#define SHOAL_SESSIONS_WORKER_H

#include "base/crew.h"
#include "sessions/sessions.h"

/* What all workers share: above all, the threads that they hand things to. */
struct crews {
    struct queue loop;
    struct crew store;
    struct store *writer; /* the store thread's */
    struct crew quick;    /* solves that take a moment */
    struct crew slow;     /* and long ones, which must not hold those up */
    struct crew bulk;     /* large batches to assign */
    _Atomic uint64_t saving_nanoseconds;
    struct meters meters;
    atomic_bool disk_failing;
    struct sessions_options options;
    atomic_size_t unstored_sessions; /* created, and not yet counted by the store */
    pthread_mutex_t templates_mutex;
    const struct template *templates;
};

struct worker {
    struct crew crew;
    struct crews *crews;
    struct store *reader;
    struct jobs staged;      /* the loop's: requests that it has not posted yet */
    struct jobs outbox;      /* for the loop, posted when the current job is done */
    struct session *changed; /* the sessions with something to store */
};

/* The thread, for crew_start. */
void *worker_serve(void *crew);

/* The job that a request arrives as. One without `run` only has its session's parked requests
 * looked at again. */
void worker_receive(struct job *job);

/* The job that it goes back to the loop as; the loop's side defines it. */
void request_come_back(struct job *job);

/* Runs those of the session's parked requests that need wait no longer. */
void worker_resume(struct session *session);

#endif
