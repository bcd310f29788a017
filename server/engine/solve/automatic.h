#ifndef SHOAL_ENGINE_AUTOMATIC_H
#define SHOAL_ENGINE_AUTOMATIC_H

#include "engine/solve/clustering.h"
#include "engine/solve/model.h"

/* Chooses k, up to `max_k`, and leaves the clustering solved for it and the cost curve in `draft`.
 * `previous` is NULL or has at most `max_k` centers; `novelty` is as for clustering_search.
 * Errors: ENOMEM, ECANCELED. */
int automatic_search(struct clustering *clustering, uint32_t max_k, const struct model *previous,
                     double novelty, struct model *draft);

#endif
