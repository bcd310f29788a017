#ifndef SHOAL_NET_LOOP_H
#define SHOAL_NET_LOOP_H

#include "net/gate.h"

/* Serves clients until SIGTERM or SIGINT, and then answers what they have asked so far.
 * SIGHUP reloads `config` and `gate`. */
int loop_run(struct sessions *sessions, struct config *config, struct gate *gate,
             struct error *error);

#endif
