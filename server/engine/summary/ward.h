#ifndef SHOAL_ENGINE_WARD_H
#define SHOAL_ENGINE_WARD_H

#include "engine/summary/index.h"

/* Merges the cheapest pairs of facilities that share a group, until at most goal > 0 are left. The
 * index must be up to date, and is left out of date. *dearest is the cost of the dearest merge.
 * Errors: ENOMEM. */
int ward_reduce(struct facilities *facilities, struct index *index, uint32_t goal, double *dearest);

#endif
