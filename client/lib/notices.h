/* What the server says unasked: the progress of a solve, and the events of a watch. */
#ifndef SHOAL_CLIENT_NOTICES_H
#define SHOAL_CLIENT_NOTICES_H

#include "client/lib/client.h"

/* Passes over a notification that it does not know. An error is put in the client's `cause`. */
int notice_take(struct shoal_client *client, const struct message *message);

/* Readies a watch to resume on the next connection. */
void notice_watch_lost(struct shoal_client *client, struct request *request);

#endif
