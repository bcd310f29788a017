#ifndef SHOAL_ENGINE_WARD_H
#define SHOAL_ENGINE_WARD_H

#include "engine/summary/index.h"

/* Merges the cheapest pairs of facilities that share a group, until at most goal > 0 are left. The
 * index must be up to date, and is left out of date.
 *
 * Facilities whose time is no later than `stale` go first, for as long as they take up more than
 * half of the goal: otherwise a wide old regime would leave no room to a narrow new one. *dearest
 * is the cost of the dearest merge after those. Errors: ENOMEM. */
int ward_reduce(struct facilities *facilities, struct index *index, uint32_t goal, double stale,
                double *dearest);

#endif
