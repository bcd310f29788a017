/* MessagePack-RPC over TCP: one client's connection, and the set of them. */
#ifndef SHOAL_NET_CONNECTION_H
#define SHOAL_NET_CONNECTION_H

#include <uv.h>

#include "net/inbound.h"
#include "sessions/sessions.h"

/* Starts zeroed, but for the first three. */
struct connections {
    struct sessions *sessions;
    const struct telegraf_rule *telegraf_rules;
    size_t limit;
    size_t n;
    struct connection *all;
    struct jobs woken; /* of the connections that have something to do */
    char read_buffer[INBOUND_SHARED_BYTES];
};

void connections_accept(struct connections *connections, uv_stream_t *listener);

/* Sends what replies have gathered, and reads on where there is room again. Call it before the
 * loop sleeps. */
void connections_attend(struct connections *connections);

/* Stops reading. Each connection closes once its calls are answered or, with `at_once`, done. */
void connections_end(struct connections *connections, bool at_once);

#endif
