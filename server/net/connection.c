#include "net/connection.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/log.h"
#include "commands/dispatch.h"
#include "net/socket.h"
#include "net/telegraf.h"

#define MAX_UNSENT_BYTES (32U << 20) /* more, and the client is not read until it reads */
#define FLUSH_BYTES (64U << 10)      /* more is not held back for company */
#define KEPT_OUTPUT_BYTES (16U << 10)
#define KEEPALIVE_SECONDS 60

struct connection {
    uv_tcp_t tcp;
    struct connections *set;
    struct connection *prev, *next;
    struct caller caller;
    struct inbound inbound;
    bool told_of_telegraf; /* the log has heard of a metric that had no session */
    struct job attend;
    bool woken;
    bool reading;
    bool ended;  /* nothing more is read */
    bool broken; /* nor written */
};

struct sending {
    uv_write_t request;
    struct pack bytes;
};

static void attend(struct job *job);

static uv_stream_t *stream_of(struct connection *connection)
{
    return (uv_stream_t *)&connection->tcp;
}

static void wake(struct connection *connection)
{
    if (connection->woken || uv_is_closing((uv_handle_t *)&connection->tcp))
        return;
    connection->woken = true;
    connection->attend.run = attend;
    jobs_push(&connection->set->woken, &connection->attend);
}

static void end(struct connection *connection, bool broken)
{
    if (!connection->ended)
        caller_leave(&connection->caller);
    connection->ended = true;
    connection->broken |= broken;
    wake(connection);
}

/* Tells the client why, though it may not be listening, and the operator too. */
static void refuse(struct connection *connection, int code, const char *why)
{
    struct error error;
    error_format(&error, code, "%s: %s; closing the connection", shoal_code_name(code), why);
    log_line("client %s: %s", socket_peer(&connection->tcp).text, error.text);
    struct pack *output = &connection->caller.output;
    message_pack_notification(output, "error");
    pack_list(output, 1);
    pack_string(output, error.text);
    end(connection, false);
}

static void on_sent(uv_write_t *request, int status)
{
    struct sending *sending = container_of(request, struct sending, request);
    struct connection *connection = container_of(request->handle, struct connection, tcp);
    pack_fini(&sending->bytes);
    free(sending);
    if (status < 0)
        end(connection, true);
    wake(connection);
}

/* Writes what the socket takes now, and queues the rest. */
static bool send_output(struct connection *connection)
{
    struct pack *output = &connection->caller.output;
    uv_buf_t rest = {.base = output->data, .len = output->size};
    int written = uv_try_write(stream_of(connection), &rest, 1);
    if (written < 0 && written != UV_EAGAIN)
        return false;
    if (written > 0)
        rest = (uv_buf_t){.base = rest.base + written, .len = rest.len - (size_t)written};
    if (rest.len == 0)
        return true;

    struct sending *sending = malloc(sizeof *sending);
    if (!sending || uv_write(&sending->request, stream_of(connection), &rest, 1, on_sent) < 0) {
        free(sending);
        return false;
    }
    sending->bytes = *output;
    *output = (struct pack){0};
    return true;
}

static size_t unsent(struct connection *connection)
{
    return uv_stream_get_write_queue_size(stream_of(connection));
}

static void flush(struct connection *connection)
{
    /* Behind a queue, small replies gather here, where they cost only their bytes. */
    struct pack *output = &connection->caller.output;
    if (!connection->broken && !output->failed && output->size < FLUSH_BYTES &&
        unsent(connection) > 0)
        return;
    if (output->failed || (output->size > 0 && !connection->broken && !send_output(connection)))
        end(connection, true);
    output->size = 0;
    connection->caller.unsent = unsent(connection);
    if (output->capacity > KEPT_OUTPUT_BYTES || output->failed)
        pack_fini(output);
}

static void on_caller_woken(struct caller *caller)
{
    struct connection *connection = container_of(caller, struct connection, caller);
    if (caller->output.size >= FLUSH_BYTES)
        flush(connection);
    wake(connection);
}

static bool has_room(struct connection *connection)
{
    return !connection->ended && caller_has_room(&connection->caller) &&
           connection->caller.output.size + unsent(connection) < MAX_UNSENT_BYTES;
}

/* False if the frame is no metric. */
static bool dispatch_metric(struct connection *connection, struct text frame)
{
    struct pack call = {0};
    struct error error;
    struct message message;
    int status = telegraf_translate(connection->set->telegraf_rules, frame, &call, &error);
    if (status == 0 && message_parse(call.data, call.size, &message)) {
        dispatch(&connection->caller, &message, NULL);
    } else if (status != SHOAL_EPROTOCOL && !connection->told_of_telegraf) {
        connection->told_of_telegraf = true;
        log_line("client %s: %s", socket_peer(&connection->tcp).text, error.text);
    }
    pack_fini(&call);
    return status != SHOAL_EPROTOCOL;
}

/* Takes `buffer` over. False if the frame is neither a message nor a metric. */
static bool dispatch_frame(struct connection *connection, struct text frame, char *buffer)
{
    struct message message;
    if (message_parse(frame.data, frame.size, &message)) {
        dispatch(&connection->caller, &message, buffer);
        return true;
    }
    bool understood = dispatch_metric(connection, frame);
    free(buffer);
    return understood;
}

/* Returns whether it has run out of frames, rather than of room. */
static bool dispatch_frames(struct connection *connection)
{
    while (has_room(connection)) {
        struct text frame;
        char *buffer = NULL;
        enum frame_status status = inbound_next(&connection->inbound, &frame, &buffer);
        if (status == FRAME_PARTIAL)
            return true;
        if (status == FRAME_COMPLETE && dispatch_frame(connection, frame, buffer)) {
            if (connection->caller.output.size >= FLUSH_BYTES)
                flush(connection);
            continue;
        }
        if (status == FRAME_COMPLETE || status == FRAME_MALFORMED)
            refuse(connection, SHOAL_EINVALID, "that is not a MessagePack-RPC message");
        else
            refuse(connection, SHOAL_ETOO_LARGE, frame_status_text(status));
    }
    return false;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *space)
{
    (void)suggested;
    struct connection *connection = container_of(handle, struct connection, tcp);
    space->base = inbound_space(&connection->inbound, connection->set->read_buffer, &space->len);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space);

/* Dispatches what has arrived, and reads only if that left room for more. */
static void take_input(struct connection *connection)
{
    bool hungry = dispatch_frames(connection);
    if (!connection->ended && !inbound_put_aside(&connection->inbound))
        refuse(connection, SHOAL_EBUSY, "the server is out of memory");
    if (connection->ended) {
        inbound_fini(&connection->inbound);
        hungry = false;
    }
    if (hungry && !connection->reading)
        uv_read_start(stream_of(connection), on_allocate, on_read);
    else if (!hungry && connection->reading)
        uv_read_stop(stream_of(connection));
    connection->reading = hungry;
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space)
{
    (void)space;
    struct connection *connection = container_of(stream, struct connection, tcp);
    if (size < 0) /* a client that has only stopped sending still gets its replies */
        end(connection, size != UV_EOF);
    else
        connection->inbound.end += (size_t)size;
    take_input(connection);
    wake(connection);
}

static void on_closed(uv_handle_t *handle)
{
    struct connection *connection = container_of(handle, struct connection, tcp);
    DL_DELETE(connection->set->all, connection);
    connection->set->n--;
    inbound_fini(&connection->inbound);
    pack_fini(&connection->caller.output);
    free(connection);
}

static void attend(struct job *job)
{
    struct connection *connection = container_of(job, struct connection, attend);
    connection->caller.unsent = unsent(connection);
    do {
        flush(connection);
    } while (caller_resume(&connection->caller));
    if (!connection->reading || connection->ended) {
        take_input(connection);
        flush(connection);
    }
    connection->woken = false;
    if (connection->ended && caller_is_idle(&connection->caller) &&
        (connection->broken || unsent(connection) == 0))
        uv_close((uv_handle_t *)&connection->tcp, on_closed);
}

void connections_accept(struct connections *connections, uv_stream_t *listener)
{
    struct connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        log_line("out of memory for a new connection");
        return;
    }
    uv_tcp_init(listener->loop, &connection->tcp);
    connection->set = connections;
    connection->caller.sessions = connections->sessions;
    connection->caller.wake = on_caller_woken;
    DL_APPEND(connections->all, connection);
    if (uv_accept(listener, stream_of(connection)) < 0)
        end(connection, true);
    if (++connections->n > connections->limit)
        refuse(connection, SHOAL_EBUSY, "the server has as many connections as it can hold");
    uv_tcp_nodelay(&connection->tcp, true);
    uv_tcp_keepalive(&connection->tcp, true, KEEPALIVE_SECONDS);
    wake(connection);
}

void connections_attend(struct connections *connections)
{
    jobs_run(&connections->woken);
}

void connections_end(struct connections *connections, bool at_once)
{
    for (struct connection *connection = connections->all; connection;
         connection = connection->next)
        end(connection, at_once);
}
