/* All that one solve needs, taken from a session so that any thread can work on it. */
#ifndef SHOAL_SESSIONS_PROBLEM_H
#define SHOAL_SESSIONS_PROBLEM_H

#include "sessions/contents.h"

struct problem {
    struct solve_options options;
    struct cloud *cloud;
    struct kept kept;
    struct solution *previous;
    struct solution *result; /* gets its model from problem_solve */
};

/* The session must have points. problem_fini is owed either way. Errors: -ENOMEM. */
int problem_init(struct problem *problem, const struct contents *contents, struct goal goal,
                 bool served);
void problem_fini(struct problem *problem);

/* Whether it may take over about a second. */
bool problem_is_slow(const struct problem *problem);

/* Errors: -ENOMEM, -ECANCELED. */
int problem_solve(struct problem *problem, struct task *task);

/* A solution for the state as it is now, without model or revision. NULL if memory runs out. */
struct solution *solution_draft(const struct state *state, struct goal goal);

#endif
