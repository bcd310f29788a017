#ifndef SHOAL_ENGINE_SOLVE_H
#define SHOAL_ENGINE_SOLVE_H

#include "engine/base/cloud.h"
#include "engine/base/task.h"
#include "engine/solve/model.h"

#define SOLVE_MAX_AUTOMATIC_K MODEL_MAX_CURVE

struct solve_options {
    uint32_t k; /* an upper bound: fewer distinct points give fewer centers; 0 is automatic */
    uint64_t seed;
    /* The model to start from and to inherit ids from; its k, dims and divisors may differ. With
     * NULL, ids count from 0, heaviest cluster first. */
    const struct model *previous;
    enum objective objective;
    bool ball;      /* end with the ball k-means step */
    uint32_t max_k; /* the limit of an automatic k, at most and by default SOLVE_MAX_AUTOMATIC_K */
    unsigned threads; /* for solve_points; 0 counts as 1 */
};

/* Deterministic. On success the caller owns *out. Errors: -ENOMEM, -ECANCELED. */
int solve(const struct cloud *cloud, const struct solve_options *options, struct task *task,
          struct model **out);

/* `k`, or the limit of an automatic one. */
uint32_t solve_most_centers(const struct solve_options *options);

#endif
