#ifndef SHOAL_ENGINE_SOLVE_H
#define SHOAL_ENGINE_SOLVE_H

#include "engine/base/cloud.h"
#include "engine/base/task.h"
#include "engine/solve/model.h"

struct solve_options {
    uint32_t k; /* an upper bound: fewer distinct points give fewer centers */
    uint64_t seed;
    /* The model to start from and to inherit ids from; its k may differ. With NULL, ids count from
     * 0, heaviest cluster first. */
    const struct model *previous;
};

/* Deterministic. On success the caller owns *out. Errors: -ENOMEM, -ECANCELED. */
int solve(const struct cloud *cloud, const struct solve_options *options, struct task *task,
          struct model **out);

#endif
