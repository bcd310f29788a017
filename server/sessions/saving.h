/* Group commit: gathers a session's changes, decides when to store them, and holds back the
 * requests that saw them until then. For the session's worker. */
#ifndef SHOAL_SESSIONS_SAVING_H
#define SHOAL_SESSIONS_SAVING_H

#include "sessions/marks.h"
#include "sessions/request.h"

struct batch;

/* Bits for what the store lacks. */
enum unsaved {
    UNSAVED_REVISION = 1,
    UNSAVED_JOURNAL = 2,
    UNSAVED_SNAPSHOT = 4,
    UNSAVED_MODEL = 8,
    UNSAVED_KEPT_MODEL = 16,
    UNSAVED_ERASE = 32, /* what is stored must go first */
};

/* The changes since the last commit began. */
struct changes {
    unsigned unsaved;
    struct encoder journal;
    size_t batches, batch_bytes;
    double first_at, last_at; /* clock_steady, of the batches */
    bool urgent;              /* something other than ingest waits */
    bool creates;
    struct jobs held; /* the requests that saw them */
};

/* Starts zeroed. A session is in one commit at a time. */
struct saving {
    struct session *prev, *next; /* among the worker's sessions with changes */
    struct changes changes;
    bool committing;
    struct jobs held;     /* the requests that wait only for that commit */
    bool pipelined;       /* the last commit held several batches */
    size_t journal_bytes; /* since the last snapshot, stored or not */
    size_t kept_bytes;    /* that the store has been given */
};

void saving_note(struct session *session, enum unsaved what);
/* Call it before state_add. */
void saving_note_batch(struct session *session, const struct batch *batch,
                       const struct stamp *stamp);

/* Sends a finished request back to the loop, once all that it saw is stored. */
void saving_release(struct request *request);

/* Discards the changes, fails the requests that saw them, and unloads the session. */
void saving_roll_back(struct session *session, const struct error *error);

/* Commits the worker's sessions that are due. Returns when the next is, or INFINITY. */
double saving_commit_due(struct worker *worker);

#endif
