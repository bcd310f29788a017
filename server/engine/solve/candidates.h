#ifndef SHOAL_ENGINE_CANDIDATES_H
#define SHOAL_ENGINE_CANDIDATES_H

#include "engine/solve/sweep.h"

/* Boils points, of which some have weight, down to a cloud from which they can be clustered as
 * `options` asks. The sweeper's progress rises to `progress`. The caller owns *out.
 * Errors: ENOMEM, ECANCELED. */
int candidates_gather(struct sweeper *sweeper, const struct solve_options *options, double progress,
                      struct cloud **out);

#endif
