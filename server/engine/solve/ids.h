#ifndef SHOAL_ENGINE_IDS_H
#define SHOAL_ENGINE_IDS_H

#include "engine/solve/model.h"

/* Gives lasting ids to the clusters of `draft`, a sealed model whose own ids mean nothing, and
 * returns them as a new model, in order of id.
 *
 * Each center of `previous`, which may be NULL, goes to its nearest new center, and a new center
 * takes the id of the closest that came. The others get ids never used before, heaviest first.
 * Errors: ENOMEM. */
int ids_bestow(const struct model *draft, const struct model *previous, struct model **out);

#endif
