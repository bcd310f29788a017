/* Telegraf's MessagePack output: bare maps of name, time, tags and fields. */
#ifndef SHOAL_NET_TELEGRAF_H
#define SHOAL_NET_TELEGRAF_H

#include "config/config.h"
#include "proto/pack.h"

/* Whether a frame that starts with this byte can be a metric. */
bool telegraf_may_start_with(char first);

/* Writes the `add` notification that a complete frame stands for.
 * Errors: SHOAL_EPROTOCOL if it is no metric; SHOAL_EINVALID if it has no session; SHOAL_EBUSY. */
int telegraf_translate(const struct telegraf_rule *rules, struct text frame, struct pack *out,
                       struct error *error);

#endif
