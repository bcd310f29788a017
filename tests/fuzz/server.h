/* One server for all the inputs of a fuzz target. */
#ifndef SHOAL_FUZZ_SERVER_H
#define SHOAL_FUZZ_SERVER_H

#include "tests/unit/server/rig.h"

/* A server with no sessions, if target_clear followed its last use. */
struct rig *target_server(void);
/* Drops every session, after `check`, if not NULL, has seen its name. */
void target_clear(struct rig *rig, void (*check)(struct rig *rig, json_t *name));

#endif
