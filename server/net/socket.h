#ifndef SHOAL_NET_SOCKET_H
#define SHOAL_NET_SOCKET_H

#include <stdbool.h>
#include <uv.h>

#include "proto/error.h"

struct socket_address {
    char text[64]; /* HOST:PORT */
    bool loopback;
};

struct socket_address socket_local(const uv_tcp_t *tcp);
struct socket_address socket_peer(const uv_tcp_t *tcp);

/* Listens on the socket `passed`, or if that is -1, on HOST:PORT.
 * Errors: SHOAL_EINVALID, SHOAL_ECONNECTION. */
int socket_listen(uv_tcp_t *tcp, int passed, const char *address, uv_connection_cb on_connection,
                  struct error *error);

/* Raises the limit on open files as far as it goes, and returns it. */
size_t socket_raise_limit(void);

#endif
