#include "net/socket.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "proto/address.h"

static struct socket_address describe(const uv_tcp_t *tcp,
                                      int (*get)(const uv_tcp_t *, struct sockaddr *, int *))
{
    struct socket_address out = {.text = "unknown"};
    struct sockaddr_storage address;
    int size = sizeof address;
    char host[INET6_ADDRSTRLEN];
    char port[8];
    if (get(tcp, (struct sockaddr *)&address, &size) < 0 ||
        getnameinfo((struct sockaddr *)&address, (socklen_t)size, host, sizeof host, port,
                    sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return out;
    snprintf(out.text, sizeof out.text, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    out.loopback = strncmp(host, "127.", 4) == 0 || strcmp(host, "::1") == 0;
    return out;
}

struct socket_address socket_local(const uv_tcp_t *tcp)
{
    return describe(tcp, uv_tcp_getsockname);
}

struct socket_address socket_peer(const uv_tcp_t *tcp)
{
    return describe(tcp, uv_tcp_getpeername);
}

int socket_listen(uv_tcp_t *tcp, int passed, const char *address, uv_connection_cb on_connection,
                  struct error *error)
{
    int status;
    if (passed >= 0) {
        address = "the passed socket";
        status = uv_tcp_open(tcp, passed);
    } else {
        struct addrinfo *resolved;
        if (address_resolve(address, &resolved, error) < 0)
            return error->code;
        status = uv_tcp_bind(tcp, resolved->ai_addr, 0);
        freeaddrinfo(resolved);
    }
    if (status == 0) /* a port in use shows only here */
        status = uv_listen((uv_stream_t *)tcp, SOMAXCONN, on_connection);
    if (status < 0)
        return error_set(
            error, SHOAL_ECONNECTION, "cannot listen on %s: %s%s", address, uv_strerror(status),
            status == UV_EADDRINUSE ? "; stop what uses it, or choose another port" : "");
    return 0;
}

size_t socket_raise_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    struct rlimit raised = {limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}
