/* A hash table that finds the facility whose mean equals a row exactly; -0 equals 0. */
#ifndef SHOAL_ENGINE_DISTINCT_H
#define SHOAL_ENGINE_DISTINCT_H

#include "engine/summary/facilities.h"

#define DISTINCT_NONE UINT32_MAX

/* Starts zeroed. */
struct distinct {
    uint32_t *slots; /* open addressing, at most half full */
    size_t n_slots;
    uint32_t n; /* facilities entered */
};

void distinct_fini(struct distinct *distinct);

/* Enters the facilities opened since the last call. Errors: ENOMEM. */
int distinct_update(struct distinct *distinct, const struct facilities *facilities);

/* A facility, or DISTINCT_NONE. */
uint32_t distinct_find(const struct distinct *distinct, const struct facilities *facilities,
                       struct rows row);

#endif
