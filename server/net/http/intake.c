#include "net/http/intake.h"

#include <stdlib.h>

#include "base/failure.h"
#include "net/http/guard.h"

#define MAX_JSON_BYTES (16U << 20)
#define MAX_DRAINED_BYTES (1U << 20) /* of a refused body; more, and the connection closes */

static int check_size(struct exchange *exchange, uint64_t size)
{
    bool is_json = exchange->body_format == FORMAT_JSON;
    if (size <= (is_json ? MAX_JSON_BYTES : LIMIT_FRAME_BYTES))
        return 0;
    return error_set(&exchange->error, SHOAL_ETOO_LARGE,
                     "a body holds at most %u MiB of JSON, or %u MiB of " TYPE_MSGPACK
                     " or " TYPE_NPY "; send fewer rows at a time",
                     MAX_JSON_BYTES >> 20, LIMIT_FRAME_BYTES >> 20);
}

/* dispatch checks each call. This spares the daemon a stranger's body, and covers the metrics,
 * which tell of all sessions. */
static int check_access(struct exchange *exchange)
{
    struct text token = head_token(&exchange->head);
    if (token.size > 0 && exchange->site->service->tokens)
        exchange->caller.identity = identity_of_token(token);
    const struct access access = caller_access(&exchange->caller);
    enum role role = exchange->route.kind == ROUTE_METRICS ? access_role_under(&access, text_of(""))
                                                           : access_role(&access);
    bool is_open = command_role(exchange->route.command) == ROLE_NONE;
    return is_open ? 0 : access_require(&access, role, ROLE_READ, text_of("*"), &exchange->error);
}

static int check_head(struct exchange *exchange, const char *path, uint64_t body_size)
{
    const struct head *head = &exchange->head;
    struct http_route *route = &exchange->route;
    struct error *error = &exchange->error;
    if (guard_check(exchange->site->config, head, strcmp(path, "/") == 0, error) < 0)
        return error->code;
    if (route_find(exchange->method, path, route, error) < 0) {
        if (route->methods && !(route->methods & exchange->method)) {
            exchange->answer.status = MHD_HTTP_METHOD_NOT_ALLOWED;
            exchange->answer.methods = route->methods;
        }
        return error->code;
    }
    if (exchange->method == METHOD_OPTIONS)
        route->command = NULL;
    if (route->command && check_access(exchange) < 0)
        return error->code;
    if (head_body_format(head, &exchange->body_format, error) < 0) {
        exchange->answer.status = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
        return error->code;
    }
    if (check_size(exchange, body_size) < 0 || !route->command)
        return error->code;
    return params_read_query(exchange->connection, head, route, &exchange->options, error);
}

enum MHD_Result intake_head(struct exchange *exchange, const char *method, const char *path)
{
    const struct head *head = &exchange->head;
    exchange->head = head_read(exchange->connection);
    exchange->method = method_parse(method);
    exchange->is_head = strcmp(method, "HEAD") == 0;
    exchange->reply_format = head_reply_format(head);
    uint64_t size = head->content_length ? strtoull(head->content_length, NULL, 10) : 0;
    if (check_head(exchange, path, size) < 0) {
        exchange->cut_short = size > MAX_DRAINED_BYTES;
        return exchange->cut_short ? exchange_advance(exchange) : MHD_YES;
    }
    exchange->wants_body = exchange->route.command && !caller_is_stranger(&exchange->caller);
    /* What a header claims costs only address space, until the bytes arrive. */
    if (size > 0 && exchange->wants_body) {
        pack_extend(&exchange->body, size + 1);
        exchange->body.size = 0;
    }
    return MHD_YES;
}

static int check_room(struct exchange *exchange)
{
    const struct site *site = exchange->site;
    if (site->body_bytes <= site->service->max_backlog + LIMIT_FRAME_BYTES)
        return 0;
    return error_no_memory(&exchange->error);
}

/* libmicrohttpd can answer before a body or after it, so an error here waits for its end. */
bool intake_body(struct exchange *exchange, struct text piece)
{
    struct site *site = exchange->site;
    if (!exchange->wants_body)
        return false;
    site->body_bytes += piece.size;
    exchange->body_bytes += piece.size;
    if (check_size(exchange, exchange->body_bytes) == 0 && check_room(exchange) == 0) {
        pack_raw(&exchange->body, piece.data, piece.size);
        return true;
    }
    pack_fini(&exchange->body);
    site->body_bytes -= exchange->body_bytes;
    exchange->body_bytes = 0;
    return exchange->wants_body = false;
}
