/* Work for a session, on its way from the loop to the session's worker and back.
 *
 * One caller's requests to one session take effect in order. A request comes back only when the
 * state that it saw is stored; if storing fails, it comes back with that error instead. */
#ifndef SHOAL_SESSIONS_REQUEST_H
#define SHOAL_SESSIONS_REQUEST_H

#include "sessions/events.h"
#include "sessions/solution.h"

/* The request has changed nothing, and is to be run again once what it waits for is there. */
#define REQUEST_WAIT 1

enum request_kind {
    REQUEST_READ,
    REQUEST_WRITE,
    REQUEST_INGEST, /* a write that may pass its caller's reads while they wait for a solve */
};

/* Starts zeroed. */
struct request {
    /* Set before it is submitted. */
    const void *caller;
    enum request_kind kind;
    /* On the worker, with the session loaded. Returns 0, REQUEST_WAIT or an error code. */
    int (*run)(struct request *request);
    /* On the loop, exactly once; `error.code` tells how it went. */
    void (*done)(struct request *request);
    /* On the loop, if not NULL. `run` may set it. */
    void (*progress)(struct request *request, double fraction);

    struct error error;
    struct worker *worker;
    struct session *session; /* NULL for work that needs only the store */

    struct interests *interests; /* what was watched when it was submitted */
    struct jobs events;          /* published when it comes back, unless the store has failed */

    /* The rest is for the sessions layer. */
    struct job job;
    struct request *prev, *next; /* among the session's parked requests */
    atomic_bool cancelled;
    atomic_bool abandoned;     /* its caller has left */
    bool passing;              /* it runs ahead of a read of its caller's */
    struct solving *awaited;   /* the solve that it waits for */
    bool joined;               /* whose result will be its answer */
    struct solution *solution; /* that result */
    struct view view;          /* of the session, as it left it */
    size_t bytes;              /* and its memory */
    bool resident; /* and whether it held a transfer or an alarm, which are not stored */
};

static inline int request_cancelled(struct request *request)
{
    return error_set(&request->error, SHOAL_ECANCELLED, "the call was cancelled");
}

#endif
