/* A draft is a model as a solver leaves it: unsealed, without ids, perhaps with clusters that have
 * no weight, and with each cluster's sum of w D^2 in place of its radius. */
#ifndef SHOAL_ENGINE_DRAFT_H
#define SHOAL_ENGINE_DRAFT_H

#include "engine/solve/solve.h"

/* NULL is a model without a curve. */
void draft_take_curve(struct model *draft, const struct model *from);

/* Makes the model, after which the draft can only be freed. Errors: ENOMEM. */
int draft_finish(struct model *draft, const struct solve_options *options, struct model **out);

#endif
