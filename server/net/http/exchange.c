#include "net/http/exchange.h"

#include <stdlib.h>

#include "base/failure.h"
#include "net/http/guard.h"
#include "net/http/metrics.h"
#include "net/http/openapi.h"
#include "net/http/print.h"
#include "net/http/stream.h"

#define MAX_LOOP_BYTES (32U << 10) /* more is converted on another thread */

static void exchange_free(struct exchange *exchange)
{
    exchange->site->n_exchanges--;
    exchange->site->body_bytes -= exchange->body_bytes;
    pack_fini(&exchange->body);
    pack_fini(&exchange->options.encoded);
    pack_fini(&exchange->params);
    pack_fini(&exchange->caller.output);
    pack_fini(&exchange->answer.body);
    free(exchange);
}

void exchange_suspend(struct exchange *exchange)
{
    exchange->suspended = true;
    MHD_suspend_connection(exchange->connection);
}

static void resume(struct exchange *exchange)
{
    if (!exchange->suspended || exchange->working)
        return;
    exchange->suspended = false;
    MHD_resume_connection(exchange->connection);
    exchange->site->due = true;
}

static void on_caller_woken(struct caller *caller)
{
    struct exchange *exchange = container_of(caller, struct exchange, caller);
    if (exchange->connection)
        resume(exchange);
    else if (caller_is_idle(caller))
        exchange_free(exchange);
}

struct exchange *exchange_new(struct site *site, struct MHD_Connection *connection)
{
    struct exchange *exchange = calloc(1, sizeof *exchange);
    if (!exchange)
        return NULL;
    exchange->site = site;
    exchange->connection = connection;
    exchange->caller.service = site->service;
    exchange->caller.wake = on_caller_woken;
    site->n_exchanges++;
    return exchange;
}

void exchange_tick(struct exchange *exchange)
{
    if (!exchange->working && exchange->stage == STAGE_STREAM &&
        uv_now(exchange->site->loop) >= exchange->heartbeat_ms)
        resume(exchange);
}

void exchange_abandon(struct exchange *exchange)
{
    if (!exchange->abandoned && !exchange->working)
        caller_leave(&exchange->caller);
    exchange->abandoned = true;
    resume(exchange);
}

void exchange_end(struct exchange *exchange)
{
    exchange_abandon(exchange);
    exchange->connection = NULL;
    on_caller_woken(&exchange->caller);
}

static void parse(struct exchange *exchange)
{
    struct pack *body = &exchange->body;
    size_t size = body->size;
    if (size > 0)
        pack_raw(body, "", 1);
    if (body->failed)
        error_no_memory(&exchange->error);
    else
        params_pack(&exchange->route, exchange->body_format, (struct text){body->data, size},
                    &exchange->options, &exchange->params, &exchange->error);
    pack_fini(body);
    exchange->stage = STAGE_CALL;
}

static void render(struct exchange *exchange)
{
    if (exchange->route.kind == ROUTE_METRICS)
        metrics_print_sessions(&exchange->reply, &exchange->answer.body);
    else
        answer_result(&exchange->answer, exchange->reply_format, exchange->route.command,
                      &exchange->reply);
    exchange->stage = STAGE_RESPOND;
}

static void convert(uv_work_t *work)
{
    struct exchange *exchange = container_of(work, struct exchange, work);
    if (exchange->stage == STAGE_PARSE)
        parse(exchange);
    else
        render(exchange);
}

static void on_converted(uv_work_t *work, int status)
{
    (void)status;
    struct exchange *exchange = container_of(work, struct exchange, work);
    exchange->working = false;
    resume(exchange);
}

/* Parses or renders. False if that is left to another thread. */
static bool convert_here(struct exchange *exchange, size_t size)
{
    exchange->working = size > MAX_LOOP_BYTES;
    if (exchange->working)
        uv_queue_work(exchange->site->loop, &exchange->work, convert, on_converted);
    else
        convert(&exchange->work);
    return !exchange->working;
}

static void call(struct exchange *exchange)
{
    const struct message message = {
        .kind = MESSAGE_REQUEST,
        .method = text_of(exchange->route.command->name),
        .body = pack_contents(&exchange->params),
    };
    char *buffer = exchange->params.data;
    exchange->params = (struct pack){0};
    dispatch(&exchange->caller, &message, buffer);
    if (exchange->abandoned)
        caller_leave(&exchange->caller);
    exchange->stage = STAGE_AWAIT;
}

/* Whether the client has the reply already, or the cache has. */
static bool is_rendered(struct exchange *exchange)
{
    if (exchange->route.kind != ROUTE_CENTERS)
        return false;
    struct answer *answer = &exchange->answer;
    answer->etag = etag_of(exchange->reply.body, exchange->reply_format);
    bool known = exchange->method == METHOD_GET && etag_is_known(answer->etag, &exchange->head);
    answer->status = known ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK;
    return known ||
           (!exchange->head.origin && response_cache_find(&exchange->site->cache, answer->etag));
}

/* False while the call runs. */
static bool take_reply(struct exchange *exchange)
{
    struct pack *output = &exchange->caller.output;
    if (output->failed) {
        error_no_memory(&exchange->error);
        return true;
    }
    if (!caller_is_idle(&exchange->caller))
        return false;

    /* Notifications of progress may come first. The reply is last, and so need not be measured. */
    struct text rest = pack_contents(output);
    struct message *reply = &exchange->reply;
    while (message_parse(rest.data, rest.size, reply) && reply->kind != MESSAGE_REPLY) {
        if (exchange->route.kind == ROUTE_EVENTS) {
            exchange->stage = STAGE_STREAM;
            return true;
        }
        stream_take_message(&rest, reply);
    }
    if (reply->error.data)
        exchange->error = error_of_reply(reply);
    /* The server's own metrics matter most when it is too unwell to list its sessions. */
    bool unwell = exchange->error.code == SHOAL_ESTORAGE || exchange->error.code == SHOAL_EBUSY;
    if (unwell && exchange->route.kind == ROUTE_METRICS)
        exchange->error.code = 0;
    if (!exchange->error.code)
        exchange->stage = is_rendered(exchange) ? STAGE_RESPOND : STAGE_RENDER;
    return true;
}

/* False if it has to wait. */
static bool run_command(struct exchange *exchange)
{
    const struct error *error = &exchange->error;
    if (!error->code && exchange->stage == STAGE_PARSE &&
        !convert_here(exchange, exchange->body.size))
        return false;
    if (!error->code && exchange->stage == STAGE_CALL)
        call(exchange);
    if (!error->code && exchange->stage == STAGE_AWAIT && !take_reply(exchange))
        return false;
    return error->code || exchange->stage != STAGE_RENDER ||
           convert_here(exchange, exchange->reply.body.size);
}

static void answer_file(struct exchange *exchange, const char *type, struct text content)
{
    struct answer *answer = &exchange->answer;
    answer->etag = etag_of(content, FORMAT_JSON);
    answer->is_page = true;
    if (etag_is_known(answer->etag, &exchange->head)) {
        answer->status = MHD_HTTP_NOT_MODIFIED;
        return;
    }
    answer->type = type;
    answer->file = content;
}

/* Completes the answer of a route that is more than its command, or has none. */
static void answer_page(struct exchange *exchange)
{
    struct answer *answer = &exchange->answer;
    struct site *site = exchange->site;
    const struct asset *asset = exchange->route.asset;
    switch (exchange->route.kind) {
    case ROUTE_METRICS:
        answer->type = METRICS_TYPE;
        metrics_print_server(site, &answer->body);
        break;
    case ROUTE_PROBE:
        answer->type = "text/plain";
        print_string(&answer->body, "ok\n");
        break;
    case ROUTE_OPENAPI:
        answer->body.failed = !site->openapi.data && !openapi_print(&site->openapi);
        answer_file(exchange, TYPE_JSON, pack_contents(&site->openapi));
        break;
    case ROUTE_ASSET:
        answer_file(exchange, asset_type(asset),
                    (struct text){(const char *)asset->data, asset->size});
        break;
    case ROUTE_EVENTS:
        answer->type = TYPE_EVENTS;
        break;
    default:
        break;
    }
}

static enum MHD_Result respond(struct exchange *exchange)
{
    struct site *site = exchange->site;
    struct answer *answer = &exchange->answer;
    const char *origin = guard_trusted_origin(site->config, &exchange->head);
    unsigned status = answer->status ? answer->status : MHD_HTTP_OK;
    site->responses[status / 100]++;

    bool cacheable = exchange->route.kind == ROUTE_CENTERS && status == MHD_HTTP_OK &&
                     !exchange->head.origin && answer->body.size <= RESPONSE_CACHE_MAX_BYTES;
    if (cacheable && !answer->type)
        return MHD_queue_response(exchange->connection, status,
                                  response_cache_find(&site->cache, answer->etag));
    struct MHD_Response *response = exchange->stage == STAGE_STREAM && !exchange->is_head
                                        ? response_new_stream(answer, origin, stream_read, exchange)
                                        : response_new(answer, origin);
    if (!response)
        return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(exchange->connection, status, response);
    if (cacheable)
        response_cache_put(&site->cache, answer->etag, response);
    else
        MHD_destroy_response(response);
    return queued;
}

enum MHD_Result exchange_advance(struct exchange *exchange)
{
    if (!exchange->error.code && exchange->stage == STAGE_PARSE && exchange->site->stopping)
        error_format(&exchange->error, SHOAL_EBUSY, "the server is stopping");
    if (exchange->route.command && !run_command(exchange)) {
        exchange_suspend(exchange);
        return MHD_YES;
    }
    if (exchange->error.code < 0) {
        answer_error(&exchange->answer, exchange->reply_format, &exchange->error);
    } else if (exchange->method == METHOD_OPTIONS) {
        exchange->answer.status = MHD_HTTP_NO_CONTENT;
        exchange->answer.methods = exchange->route.methods;
    } else {
        answer_page(exchange);
    }
    return respond(exchange);
}
