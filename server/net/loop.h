#ifndef SHOAL_NET_LOOP_H
#define SHOAL_NET_LOOP_H

#include "sessions/sessions.h"

struct loop_options {
    const char *listen;   /* HOST:PORT */
    const char *database; /* for the greeting */
};

/* Serves clients until SIGTERM or SIGINT, and then answers what they have asked so far. */
int loop_run(struct sessions *sessions, const struct loop_options *options, struct error *error);

#endif
