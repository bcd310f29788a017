/* What all requests to the HTTP port share. */
#ifndef SHOAL_NET_HTTP_SITE_H
#define SHOAL_NET_HTTP_SITE_H

#include <uv.h>

#include "net/connection.h"
#include "net/http/response.h"

struct site {
    uv_loop_t *loop;
    const struct config *config;
    struct service *service;
    const struct connections *peers; /* those on the MessagePack port */
    struct pack openapi;
    struct response_cache cache;

    size_t n_clients;
    size_t n_exchanges;
    size_t body_bytes;     /* that those have received */
    uint64_t responses[6]; /* by the first digit of their status */
    bool due;              /* libmicrohttpd has something to do */
    bool stopping;
};

#endif
