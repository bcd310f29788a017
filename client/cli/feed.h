/* Streams an input to a session, or to one for each group of rows, batch after batch, and takes in
 * the replies. */
#ifndef SHOAL_CLI_FEED_H
#define SHOAL_CLI_FEED_H

#include "client/cli/output/annotate.h"
#include "client/cli/output/combined.h"
#include "client/cli/settings.h"
#include "client/cli/totals.h"
#include "proto/error.h"

struct feed {
    /* Set by the caller; the rest starts zeroed. */
    struct shoal_client *client;
    const char *session;                   /* with groups, the pattern of their names */
    const struct server_options *settings; /* that sessions are created with, if any */
    struct input *input;
    bool is_add;
    struct shoal_add_options add;
    struct shoal_assign_options assign;
    struct details details;
    struct annotator *annotator; /* where labels go; if NULL, to `combined` */

    struct names sessions; /* by group */
    size_t n_parcels;      /* batches in flight */
    struct pack room;      /* for a piece of one */
    struct totals totals;
    struct combined combined;
    struct error failure; /* of the first batch that failed */
};

/* Returns when the input ends or on Ctrl-C, with every batch answered. Exits on failure. */
void feed_run(struct feed *feed);
/* Leaves the client and the input to the caller. */
void feed_fini(struct feed *feed);

#endif
