/* Moves a client's queue along: connects, writes, reads, retries and delivers. */
#ifndef SHOAL_CLIENT_EXCHANGE_H
#define SHOAL_CLIENT_EXCHANGE_H

#include "client/lib/client.h"

/* Takes the request, and returns once it is written and the window has room. The errors are those
 * of client_enqueue; later ones go to the request's `finish`. */
int exchange_send(struct shoal_client *client, struct request *request);

/* Takes the request, sends it once all earlier ones have ended, and returns its code. */
int exchange_call(struct shoal_client *client, struct request *request);

#endif
