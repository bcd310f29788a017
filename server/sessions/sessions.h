/* All sessions, as the loop sees them. Each belongs to one worker thread; the loop reaches it only
 * by sending requests. Every function here is for the loop's thread, unless it says otherwise. */
#ifndef SHOAL_SESSIONS_H
#define SHOAL_SESSIONS_H

#include "sessions/meters.h"
#include "sessions/request.h"
#include "sessions/templates.h"
#include "store/store.h"

struct sessions;

struct sessions_options {
    unsigned workers;
    size_t max_sessions;
    size_t max_memory; /* of the daemon, in bytes */
};

/* Of max_memory, all sessions get one half, and each at most a quarter. The rest is for calls,
 * solves, commits and the allocator's slack. */
#define SESSIONS_SHARE 2
#define SESSIONS_LARGEST_SHARE 4

/* Opens the database and starts the threads. */
int sessions_start(const char *path, const struct sessions_options *options, struct sessions **out,
                   struct error *error);
/* Snapshots what is only in the journal, and stops. Accepts NULL. */
void sessions_stop(struct sessions *sessions);

/* `templates` may be NULL, and must stay until the next call. */
void sessions_set_templates(struct sessions *sessions, const struct template *templates);

/* False if a worker or the store thread has been on one job for that long. */
bool sessions_are_responsive(const struct sessions *sessions, double seconds);

/* `wake` is called, from any thread, when sessions_collect has something to do. It may be NULL. */
void sessions_set_waker(struct sessions *sessions, void (*wake)(void *context), void *context);
/* Runs the `done` and `progress` callbacks that are due. */
void sessions_collect(struct sessions *sessions);
/* From a worker: has sessions_collect run `job`, ahead of the current request's `done`. */
void sessions_post(struct sessions *sessions, struct job *job, void (*run)(struct job *job));

/* Has a thread of low priority run `job`, which may hand itself back with sessions_post. */
void sessions_offload(struct sessions *sessions, struct job *job, void (*run)(struct job *job));

/* Queues a request for the session of that valid name or, if it is empty, for any worker.
 * Workers are told at sessions_flush. Errors: SHOAL_EBUSY, and then `done` is not called. */
int sessions_submit(struct sessions *sessions, struct text name, struct request *request);
void sessions_flush(struct sessions *sessions);

/* Submits work that nobody waits for, and that may be skipped if memory has run out. */
void sessions_send_errand(struct sessions *sessions, struct text name,
                          int (*run)(struct request *request));

/* Call it every second. */
void sessions_tick(struct sessions *sessions);

struct feeds *sessions_feeds(struct sessions *sessions);

/* Ends a request with SHOAL_ECANCELLED, unless it has taken effect by the time its worker hears. */
void sessions_cancel(struct sessions *sessions, struct request *request);
/* The same, but only if it waits for a long computation. */
void sessions_abandon(struct sessions *sessions, struct request *request);

/* The session as of its last reply, and so as it is stored; NULL if that is not known. It lasts
 * until sessions_collect. *idle says that no request to the session is under way.
 * It counts as a query, which keeps the session from expiring. */
const struct view *sessions_peek(struct sessions *sessions, struct text name, bool *idle);

struct sessions_stats {
    struct sessions_options options;
    size_t loaded, loaded_bytes; /* the sessions in memory */
    size_t in_flight;            /* requests */
    bool disk_failing;
    struct store_stats store;
    double saving_seconds; /* of CPU time, to encode and to commit */
};

struct sessions_stats sessions_stats(const struct sessions *sessions);
struct meters *sessions_meters(struct sessions *sessions);

#endif
