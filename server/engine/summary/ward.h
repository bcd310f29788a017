#ifndef SHOAL_ENGINE_WARD_H
#define SHOAL_ENGINE_WARD_H

#include "engine/summary/index.h"

/* Merges the cheapest pairs of facilities that share a group, until `goal` facilities are left or
 * no two share one. The index is then out of date. *dearest is the cost of the dearest merge.
 * Errors: ENOMEM. */
int ward_reduce(struct facilities *facilities, const struct index *index, uint32_t goal,
                double *dearest);

#endif
