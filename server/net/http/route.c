#include "net/http/route.h"

#include <microhttpd.h>

#define API "/v1/"
#define SESSIONS API "sessions/"

const char *const method_names[N_METHODS] = {"GET", "POST", "PUT", "DELETE", "OPTIONS"};

/* Any command is also found under its own name. */
static const struct endpoint endpoints[] = {
    {"list", METHOD_GET, false, "sessions"}, {"create", METHOD_PUT, true, ""},
    {"describe", METHOD_GET, true, ""},      {"drop", METHOD_DELETE, true, ""},
    {"add", METHOD_POST, true, "points"},    {"watch", METHOD_GET, true, "events"},
};

#define N_ENDPOINTS (sizeof endpoints / sizeof *endpoints)

static const struct {
    const char *path;
    enum route_kind kind;
} pages[] = {
    {"/metrics", ROUTE_METRICS},
    {"/healthz", ROUTE_PROBE},
    {"/readyz", ROUTE_PROBE},
    {"/openapi.json", ROUTE_OPENAPI},
};

enum method method_parse(const char *name)
{
    for (unsigned i = 0; i < N_METHODS; i++)
        if (strcmp(name, method_names[i]) == 0)
            return 1U << i;
    return strcmp(name, "HEAD") == 0 ? METHOD_GET : 0;
}

static bool takes_session(const struct command *command)
{
    return command->place == ON_SESSION || command->run == command_watch;
}

const char *body_param(const struct command *command)
{
    return command->params[takes_session(command)];
}

static struct endpoint endpoint_by_name(const struct command *command)
{
    bool only_reads = command->kind == REQUEST_READ && !body_param(command);
    unsigned methods = only_reads ? METHOD_GET | METHOD_POST : METHOD_POST;
    /* Those are about a connection. Here a client sends a header, or hangs up. */
    bool is_offered = command->run != command_auth && command->run != command_cancel;
    return (struct endpoint){command->name, is_offered ? methods : 0, takes_session(command),
                             command->name};
}

struct endpoint endpoint_of(const struct command *command)
{
    for (size_t i = 0; i < N_ENDPOINTS; i++)
        if (strcmp(endpoints[i].command, command->name) == 0)
            return endpoints[i];
    return endpoint_by_name(command);
}

static void find_command(enum method method, bool in_session, const char *leaf,
                         struct http_route *out)
{
    struct error unknown;
    for (const struct endpoint *at = endpoints; at < endpoints + N_ENDPOINTS; at++) {
        if (at->in_session != in_session || strcmp(at->leaf, leaf) != 0)
            continue;
        out->methods |= at->methods;
        if (at->methods & method)
            command_find(text_of(at->command), &out->command, &unknown);
    }
    const struct command *command;
    if (!out->methods && command_find(text_of(leaf), &command, &unknown) == 0 &&
        takes_session(command) == in_session) {
        out->command = command;
        out->methods = endpoint_by_name(command).methods;
    }
    if (out->command && out->command->run == command_centers)
        out->kind = ROUTE_CENTERS;
    if (out->command && out->command->run == command_watch)
        out->kind = ROUTE_EVENTS;
}

static void find_page(const char *path, struct http_route *out)
{
    out->asset = asset_find(path);
    out->kind = ROUTE_ASSET;
    out->methods = out->asset ? METHOD_GET : 0;
    for (size_t i = 0; i < sizeof pages / sizeof *pages; i++) {
        if (strcmp(path, pages[i].path) == 0) {
            out->kind = pages[i].kind;
            out->methods = METHOD_GET;
        }
    }
    if (out->kind == ROUTE_METRICS)
        command_find(text_of("list"), &out->command, &(struct error){0});
}

static bool decode_name(struct text encoded, struct http_route *out)
{
    char name[3 * sizeof out->session];
    if (encoded.size >= sizeof name)
        return false;
    *(char *)mempcpy(name, encoded.data, encoded.size) = '\0';
    size_t size = MHD_http_unescape(name);
    if (!name_is_valid((struct text){name, size}))
        return false;
    memcpy(out->session, name, size + 1);
    return true;
}

int route_find(enum method method, const char *path, struct http_route *out, struct error *error)
{
    struct text name = {0};
    if (text_starts_with(text_of(path), text_of(SESSIONS))) {
        name.data = path + strlen(SESSIONS);
        name.size = strcspn(name.data, "/");
        const char *rest = name.data + name.size;
        find_command(method, true, rest + (*rest == '/'), out);
    } else if (text_starts_with(text_of(path), text_of(API))) {
        find_command(method, false, path + strlen(API), out);
    } else {
        find_page(path, out);
    }

    if (!out->methods)
        return error_set(error, SHOAL_EUNKNOWN_METHOD,
                         "there is no route %.*s; /openapi.json lists them%s",
                         TEXT_ARGS(text_of(path)),
                         name.data ? ", and a \"/\" in a session's name is written %2F" : "");
    if (method == METHOD_OPTIONS)
        return 0;
    if (!(out->methods & method))
        return error_set(
            error, SHOAL_EUNKNOWN_METHOD,
            "this route does not take that method; the Allow header has those it does");
    if (name.data && !decode_name(name, out))
        return error_set(error, SHOAL_EINVALID, "a session's name is " NAME_RULE);
    return 0;
}
