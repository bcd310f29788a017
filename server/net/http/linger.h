/* Closing a socket that has unread bytes resets it, and a client that is still sending then loses
 * the response that tells it to stop. So such a socket is kept for a moment, and read to no end. */
#ifndef SHOAL_NET_HTTP_LINGER_H
#define SHOAL_NET_HTTP_LINGER_H

#include <uv.h>

#define LINGER_SLOTS 8

/* Starts zeroed, and must stay until the loop has closed all its handles. */
struct lingering {
    struct linger_slot {
        uv_tcp_t tcp;
        uint64_t deadline_ms; /* 0 while the slot is free */
    } slots[LINGER_SLOTS];
    char sink[64U << 10];
};

/* Takes a duplicate of the socket, if there is a free slot. */
void lingering_add(struct lingering *lingering, uv_loop_t *loop, int socket);
/* Call it now and then. */
void lingering_expire(struct lingering *lingering, uint64_t now_ms);

#endif
