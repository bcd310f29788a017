/* The HTTP port: libmicrohttpd, run from the loop. Every function accepts NULL for `http`. */
#ifndef SHOAL_NET_HTTP_H
#define SHOAL_NET_HTTP_H

#include <uv.h>

#include "net/connection.h"
#include "net/socket.h"

struct http;

/* Serves at most `limit` clients at a time, with the service, config and gate of `peers`, which is
 * borrowed for good. http_free is owed either way.
 * `passed` and errors: as for socket_listen, and SHOAL_EBUSY. */
int http_start(uv_loop_t *loop, const struct connections *peers, int passed, unsigned limit,
               struct http **out, struct error *error);

/* Its text is empty if no port is open. */
struct socket_address http_address(const struct http *http);

/* Reads, answers and writes what it can. Call it before the loop sleeps. */
void http_attend(struct http *http);

/* Stops listening, and ends long calls and event streams; with `at_once`, all connections. */
void http_end(struct http *http, bool at_once);

/* Whether no request is under way. */
bool http_is_idle(const struct http *http);

/* Call it when it is idle, and the loop has closed all its handles. */
void http_free(struct http *http);

#endif
