#ifndef SHOAL_BASE_CREW_H
#define SHOAL_BASE_CREW_H

#include "base/queue.h"

/* Threads that serve one queue. Starts zeroed. */
struct crew {
    struct queue queue;
    pthread_t *threads;
    unsigned n_threads;
    _Atomic double busy_since; /* for a `serve` to keep: clock_steady, or 0 while it waits */
};

/* Each thread runs `serve`, which gets the crew and returns when the queue has closed. False if
 * the system refuses; crew_stop is owed either way. */
bool crew_start(struct crew *crew, unsigned n_threads, const char *name, void *(*serve)(void *));

/* The plainest `serve`: runs one job at a time. */
void *crew_run_jobs(void *crew);

/* The same at a low priority, for jobs that must not hold up the other threads. */
void *crew_run_jobs_politely(void *crew);

/* Lets the threads finish what is queued, and joins them. Accepts a crew that never started. */
void crew_stop(struct crew *crew);

#endif
