/* Makes a command's params, [session, param, options], of a request's path, query and body. */
#ifndef SHOAL_NET_HTTP_PARAMS_H
#define SHOAL_NET_HTTP_PARAMS_H

#include "net/http/head.h"
#include "net/http/route.h"

/* Keys and values in MessagePack, without a map's head. Starts zeroed. */
struct pairs {
    struct pack encoded;
    size_t n;
};

/* Adds the options in the query string and, for a watch, Last-Event-ID as `after`.
 * Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int params_read_query(struct MHD_Connection *connection, const struct head *head,
                      const struct http_route *route, struct pairs *options, struct error *error);

/* Writes the params, having added the body's options to `options`. A NUL must follow the body,
 * unless it is empty. For any thread. Errors: SHOAL_EINVALID, SHOAL_ETOO_LARGE, SHOAL_EBUSY. */
int params_pack(const struct http_route *route, enum format format, struct text body,
                struct pairs *options, struct pack *out, struct error *error);

#endif
