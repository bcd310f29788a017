/* Finds a request its model: one that is there and fresh enough, or a new one, solved on another
 * thread from a copy of the summary. Requests that want the same solve share it.
 * For the session's worker. */
#ifndef SHOAL_SESSIONS_SOLVING_H
#define SHOAL_SESSIONS_SOLVING_H

#include "sessions/request.h"

/* Returns 0 with *out borrowed, and NULL if there are no points; or REQUEST_WAIT.
 * Errors: SHOAL_EINVALID for a k that the summary is too coarse for, SHOAL_EBUSY. */
int solving_find(struct request *request, const struct query *query, const struct solution **out);

/* Lets a request that is no longer wanted stop waiting. False if it waits on: the last to leave a
 * solve stops it and stays until it has stopped, so a solve never outlives its session. */
bool solving_leave(struct request *request);

/* Solves and serves a model on the spot, for a session that has points. Errors: -ENOMEM. */
int solving_serve_now(struct session *session);

/* These two stop solves, whose requests will run again: those for the served model; or all, and
 * then the exploratory models go too. */
void solving_stop_served(struct session *session);
void solving_forget(struct session *session);

#endif
