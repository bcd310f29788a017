/* Turns what happens to a session into events for those who watch it: one when something starts
 * and one when it ends. For the session's worker. */
#ifndef SHOAL_SESSIONS_MONITOR_H
#define SHOAL_SESSIONS_MONITOR_H

#include "sessions/batch.h"
#include "sessions/events.h"
#include "sessions/solution.h"

struct session;

/* Starts zeroed. */
struct monitor {
    struct interests *interests; /* as of the session's latest request */
    struct vigil *vigils;        /* one for each that covers the session */
    size_t n_vigils;
    double allowance, allowance_at; /* rows that may be scored though nobody asked */
    struct jobs events;             /* raised, and not yet handed to a request */
};

void monitor_fini(struct monitor *monitor);

/* Follows the watches in `interests`, which may be NULL, from here on. */
void monitor_follow(struct session *session, struct interests *interests);

static inline bool monitor_is_watched(const struct monitor *monitor)
{
    return monitor->n_vigils > 0;
}

/* Whether a watch has heard of something that has yet to end. */
bool monitor_is_alarmed(const struct monitor *monitor);

/* How many of `n` rows are worth scoring for `list` alone, on a budget that a sensor never meets
 * and a fire hose never feels. */
size_t monitor_allow(struct monitor *monitor, size_t n, double now);

/* A batch that has been added. Its last `n_scored` good rows have entries in `scored`. */
struct observation {
    const struct batch *batch;
    const struct fields *fields; /* that it was read with */
    uint64_t first_row;
    double gap, silence; /* seconds since the batch before, and how many were a silence then */
    const struct model *model; /* that scored them; NULL in a facility session */
    struct assignment scored;
    size_t n_scored;
};

void monitor_observe(struct session *session, const struct observation *observation);

/* The served model changes. `before` may be NULL. */
void monitor_note_model(struct session *session, const struct model *before,
                        const struct model *after);
/* A facility session has opened the facilities from `first` up to `end`. */
void monitor_note_openings(struct session *session, uint32_t first, uint32_t end);

#endif
