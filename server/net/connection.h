/* MessagePack-RPC over TCP: one client's connection, and the set of them. */
#ifndef SHOAL_NET_CONNECTION_H
#define SHOAL_NET_CONNECTION_H

#include <uv.h>

#include "commands/dispatch.h"
#include "net/gate.h"
#include "net/inbound.h"

/* Starts zeroed, but for the first three. */
struct connections {
    struct service *service;
    const struct config *config;
    const struct gate *gate;
    size_t n;
    struct connection *all;
    struct jobs woken;    /* of the connections that have something to do */
    size_t partial_bytes; /* of frames that have not all arrived */
    char read_buffer[INBOUND_SHARED_BYTES];
    char cipher_buffer[INBOUND_SHARED_BYTES];
};

void connections_accept(struct connections *connections, uv_stream_t *listener);

/* Sends what replies have gathered, and reads on where there is room again. Call it before the
 * loop sleeps. Returns whether some connection has more to do, so that the loop must not. */
bool connections_attend(struct connections *connections);

/* Call it every second, and after a reload: it closes the connections that lack a token. */
void connections_check(struct connections *connections);

/* Stops reading. Each connection closes once its calls are answered or, with `at_once`, done. */
void connections_end(struct connections *connections, bool at_once);

#endif
