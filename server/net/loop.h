#ifndef SHOAL_NET_LOOP_H
#define SHOAL_NET_LOOP_H

#include "config/config.h"
#include "sessions/sessions.h"

/* Serves clients until SIGTERM or SIGINT, and then answers what they have asked so far. */
int loop_run(struct sessions *sessions, const struct config *config, struct error *error);

#endif
