/* Solving on every kept point, where `solve` has only a summary. */
#ifndef SHOAL_ENGINE_KEPT_H
#define SHOAL_ENGINE_KEPT_H

#include "engine/solve/solve.h"

struct point_run {
    struct rows rows;      /* valid */
    const double *weights; /* aligned, and may hold zeros; NULL for ones */
};

struct point_set {
    uint32_t dims;
    size_t n_runs;
    const struct point_run *runs;
    const double *divisors; /* NULL if unscaled */
};

/* As `solve`, but the previous model gives only ids. The cost is exact. With no positive weight the
 * model has k = 0. The result does not depend on the number of threads, and the task hears only
 * from the calling one. Errors: -ENOMEM, -ECANCELED. */
int solve_points(const struct point_set *points, const struct solve_options *options,
                 struct task *task, struct model **out);

#endif
