#ifndef SHOAL_COMMANDS_QUERY_H
#define SHOAL_COMMANDS_QUERY_H

#include "commands/command.h"

/* The model that the call's options ask for: as solving_find, on the loop too. A `tolerant` call
 * takes one that misses a few points. */
int query_solution(struct call *call, bool tolerant, const struct solution **out);

/* Whether the solution's ids are the session's lasting ones, which may have names. */
bool solution_is_served(const struct call *call, const struct solution *solution);

#endif
