/* Forgetting, by forward decay (Cormode, Shkapenyuk, Srivastava and Xu 2009).
 *
 * Stored weights are as of a landmark time: a row at time t counts 2^((t - landmark) / half_life)
 * times, whenever it arrives. The landmark moves up to any row with weight that is a half-life
 * ahead of it, so nothing overflows, and faded facilities are dropped then. */
#ifndef SHOAL_ENGINE_DECAY_H
#define SHOAL_ENGINE_DECAY_H

#include "engine/summary/facilities.h"
#include "engine/summary/summary.h"

struct decay {
    double half_life;         /* 0 never forgets, and has no use for the landmark */
    double landmark, present; /* -INFINITY at first */
};

/* What a weight as of the time `from` is worth at the time `to`, for each unit. Positive. */
double decay_between(const struct decay *decay, double from, double to);

static inline bool decay_is_due(const struct decay *decay, double time)
{
    return decay->half_life > 0 && time - decay->landmark >= decay->half_life;
}

/* Counts the leading rows that leave the landmark where it is, and moves the present up to them. */
size_t decay_admit(struct decay *decay, const struct summary_batch *batch);

/* The weights of admitted rows, as of the landmark. */
void decay_weigh(const struct decay *decay, const struct summary_batch *batch, double *weights);

/* Facilities whose time is no later than this have faded by `now`, or by the time of the newest,
 * if that is later. */
double decay_faded(const struct decay *decay, const struct facilities *facilities, double now);

/* Restates the times of facilities from `first` on, which lived under `old`, so that they have been
 * idle for as many of the new half-lives. Does nothing to facilities that keep no times. */
void decay_restamp(struct facilities *facilities, uint32_t first, const struct decay *old,
                   double half_life);

/* Moves the landmark forward, and drops the facilities that have faded by then, unless they are
 * few. */
void decay_advance(struct decay *decay, struct facilities *facilities, double time);

/* Facilities whose time is no later than this have been idle for a half-life. */
static inline double decay_stale(const struct decay *decay)
{
    return decay->half_life > 0 ? decay->landmark - decay->half_life : -INFINITY;
}

#endif
