/* Which method and path mean which command or page. */
#ifndef SHOAL_NET_HTTP_ROUTE_H
#define SHOAL_NET_HTTP_ROUTE_H

#include "commands/command.h"
#include "net/http/assets.h"
#include "proto/limits.h"

/* Bits, in the order of method_names. */
enum method {
    METHOD_GET = 1,
    METHOD_POST = 2,
    METHOD_PUT = 4,
    METHOD_DELETE = 8,
    METHOD_OPTIONS = 16,
};

#define N_METHODS 5
extern const char *const method_names[N_METHODS];

/* HEAD counts as GET, and an unknown one is 0. */
enum method method_parse(const char *name);

enum route_kind {
    ROUTE_COMMAND,
    ROUTE_CENTERS, /* a command whose replies have ETags, and are kept */
    ROUTE_EVENTS,
    ROUTE_METRICS, /* whose command lists the sessions to show */
    ROUTE_PROBE,
    ROUTE_OPENAPI,
    ROUTE_ASSET,
};

struct http_route {
    enum route_kind kind;
    unsigned methods;              /* that the path takes; 0 if it leads nowhere */
    const struct command *command; /* may be NULL */
    const struct asset *asset;     /* likewise */
    char session[LIMIT_NAME_BYTES + 1];
};

/* `path` is still percent-encoded. Errors: SHOAL_EUNKNOWN_METHOD, SHOAL_EINVALID for the name. */
int route_find(enum method method, const char *path, struct http_route *out, struct error *error);

/* Where a command is documented to be: below /v1/sessions/NAME, or else below /v1. */
struct endpoint {
    const char *command;
    unsigned methods; /* 0 if HTTP does not offer it */
    bool in_session;
    const char *leaf; /* may be empty */
};

struct endpoint endpoint_of(const struct command *command);

/* The name of the param that a body holds, or NULL. */
const char *body_param(const struct command *command);

#endif
