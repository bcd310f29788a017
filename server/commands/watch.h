/* A caller's running `watch` calls. For the loop's thread. */
#ifndef SHOAL_COMMANDS_WATCH_H
#define SHOAL_COMMANDS_WATCH_H

#include "commands/dispatch.h"

/* Writes the events that there is room for. Returns whether it wrote anything. */
bool watches_deliver(struct caller *caller);

/* Whether one had that id. Its reply comes with the next delivery. */
bool watches_cancel(struct caller *caller, uint64_t id);

/* Ends them all, without replies. */
void watches_end(struct caller *caller);

#endif
