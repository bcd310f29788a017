#ifndef SHOAL_ENGINE_WARD_H
#define SHOAL_ENGINE_WARD_H

#include "engine/summary/index.h"

struct reduction {
    uint32_t goal;  /* how many facilities to leave; positive */
    double ceiling; /* no merge costs more, even if that leaves more than the goal */
    /* Facilities whose time is no later than this go first, for as long as they take up more than
     * half of the goal. Otherwise a wide old regime would leave no room to a narrow new one. */
    double stale;
};

/* Merges the cheapest pairs of facilities that share a group. The index must be up to date, and is
 * left out of date. *dearest is the cost of the dearest merge, but for those that went first.
 * Errors: ENOMEM. */
int ward_reduce(struct facilities *facilities, struct index *index, struct reduction reduction,
                double *dearest);

#endif
