/* Streams an input to a session, batch after batch, and takes in the replies. */
#ifndef SHOAL_CLI_FEED_H
#define SHOAL_CLI_FEED_H

#include <signal.h>

#include "client/cli/output/annotate.h"
#include "client/cli/output/combined.h"
#include "client/cli/totals.h"
#include "proto/error.h"

struct feed {
    /* Set by the caller; the rest starts zeroed. */
    struct shoal_client *client;
    const char *session;
    struct input *input;
    bool is_add;
    struct shoal_add_options add;
    struct shoal_assign_options assign;
    struct annotator *annotator; /* where labels go; if NULL, to `combined` */

    struct totals totals;
    struct combined combined;
    struct error failure; /* of the first batch that failed */
};

/* Returns when the input ends or `*stop` is set, with every batch answered. Exits on failure. */
void feed_run(struct feed *feed, const volatile sig_atomic_t *stop);

#endif
