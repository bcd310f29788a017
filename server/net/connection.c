#include "net/connection.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"
#include "net/telegraf.h"

#define MAX_UNSENT_BYTES (32U << 20) /* more, and the client is not read until it reads */
#define FLUSH_BYTES (64U << 10)      /* more is not held back for company */
#define KEPT_OUTPUT_BYTES (16U << 10)
#define KEEPALIVE_SECONDS 60
#define TURN_FRAMES 1024 /* then the other connections have their turn */
#define TLS_HANDSHAKE_BYTE 0x16
#define STRANGER_LIMITS ((struct frame_limits){LIMIT_STRANGER_FRAME_BYTES, 1024})

struct connection {
    uv_tcp_t tcp;
    struct connections *set;
    struct connection *prev, *next;
    struct caller caller;
    struct tls
        *tls; /* NULL without TLS, and until the first byte shows that the client speaks it */
    struct inbound inbound;
    size_t partial_bytes;
    unsigned turn_frames;
    double known_at;       /* clock_steady: when it connected, or last had a good token */
    bool told_of_telegraf; /* the log has heard of a metric that had no session */
    struct job attend;
    bool woken;
    bool reading;
    bool said_goodbye; /* in TLS; frames may still wait for room */
    bool ended;        /* nothing more is read */
    bool broken;       /* nor written */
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
static bool send_bytes(struct connection *connection, struct pack *output)
{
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

static void empty(struct pack *buffer)
{
    buffer->size = 0;
    if (buffer->capacity > KEPT_OUTPUT_BYTES || buffer->failed)
        pack_fini(buffer);
}

static bool send_output(struct connection *connection)
{
    struct pack *output = &connection->caller.output;
    struct tls *tls = connection->tls;
    if (output->failed || (tls && !tls_write(tls, (struct text){output->data, output->size})))
        return false;
    struct pack *wire = tls ? &tls->output : output;
    bool sent = wire->size == 0 || send_bytes(connection, wire);
    empty(wire);
    return sent;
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
    if (!connection->broken && !send_output(connection))
        end(connection, true);
    empty(output);
    connection->caller.unsent = unsent(connection);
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
    size_t output = connection->caller.output.size + unsent(connection);
    return !connection->ended && connection->turn_frames < TURN_FRAMES &&
           caller_has_room(&connection->caller) && output < MAX_UNSENT_BYTES &&
           (output < KEPT_OUTPUT_BYTES || !caller_is_stranger(&connection->caller));
}

/* False if the frame is no metric. */
static bool dispatch_metric(struct connection *connection, struct text frame)
{
    struct pack call = {0};
    struct error error;
    struct message message;
    int status = telegraf_translate(connection->set->config->telegraf_rules, frame, &call, &error);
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
        bool stranger = caller_is_stranger(&connection->caller);
        enum frame_status status =
            inbound_next(&connection->inbound, stranger ? STRANGER_LIMITS : FRAME_REQUEST_LIMITS,
                         &frame, &buffer);
        if (status == FRAME_PARTIAL)
            return true;
        if (status == FRAME_COMPLETE && dispatch_frame(connection, frame, buffer)) {
            connection->turn_frames++;
            if (connection->caller.output.size >= FLUSH_BYTES)
                flush(connection);
            continue;
        }
        if (status == FRAME_COMPLETE || status == FRAME_MALFORMED)
            refuse(connection, SHOAL_EINVALID, "that is not a MessagePack-RPC message");
        else if (stranger)
            refuse(connection, SHOAL_EUNAUTHORIZED, "only small frames are read before auth");
        else
            refuse(connection, SHOAL_ETOO_LARGE, frame_status_text(status));
    }
    return false;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *space)
{
    (void)suggested;
    struct connection *connection = container_of(handle, struct connection, tcp);
    struct connections *set = connection->set;
    if (set->gate->credentials)
        *space = (uv_buf_t){.base = set->cipher_buffer, .len = sizeof set->cipher_buffer};
    else
        space->base = inbound_space(&connection->inbound, set->read_buffer, &space->len);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space);

/* False if the connection's frame grows while all of them together take too much. */
static bool count_partial_frame(struct connection *connection)
{
    struct connections *set = connection->set;
    size_t bytes = connection->inbound.end;
    bool grows = bytes > connection->partial_bytes && bytes > INBOUND_SHARED_BYTES;
    set->partial_bytes += bytes - connection->partial_bytes;
    connection->partial_bytes = bytes;
    return !grows || set->partial_bytes <= set->service->max_backlog + LIMIT_FRAME_BYTES;
}

/* Dispatches what has arrived, and reads only if that left room for more. */
static void take_input(struct connection *connection)
{
    bool hungry = dispatch_frames(connection);
    if (hungry && connection->said_goodbye)
        end(connection, false);
    if (!connection->ended &&
        !(inbound_put_aside(&connection->inbound) && count_partial_frame(connection)))
        refuse(connection, SHOAL_EBUSY, "the server is out of memory");
    if (connection->ended) {
        inbound_fini(&connection->inbound);
        count_partial_frame(connection);
        hungry = false;
    }
    if (hungry && !connection->reading)
        uv_read_start(stream_of(connection), on_allocate, on_read);
    else if (!hungry && connection->reading)
        uv_read_stop(stream_of(connection));
    connection->reading = hungry;
}

/* Returns whether it has read anything. */
static bool decrypt_record(struct connection *connection)
{
    struct tls *tls = connection->tls;
    struct error error = {.text = "the server is out of memory"};
    bool established = tls->established;
    size_t size = 0;
    char *space = inbound_space(&connection->inbound, connection->set->read_buffer, &size);
    int status = space ? tls_read(tls, space, &size, &error) : SHOAL_EBUSY;
    if (status < 0) {
        log_line("client %s: %s", socket_peer(&connection->tcp).text, error.text);
        end(connection, false);
    }
    connection->said_goodbye = status == TLS_CLOSED;
    if (!established && tls->established)
        connection->caller.identity = tls_client_identity(tls->session);
    connection->inbound.end += size;
    return size > 0;
}

/* It all has to leave the shared buffer, whether or not there is room to dispatch it. */
static void decrypt(struct connection *connection, struct text bytes)
{
    if (!connection->tls && bytes.data[0] != TLS_HANDSHAKE_BYTE)
        refuse(connection, SHOAL_EUNAUTHORIZED, "this port speaks TLS; connect to tls://HOST:PORT");
    else if (!connection->tls && !(connection->tls = tls_new(connection->set->gate->credentials)))
        end(connection, true);
    if (connection->ended)
        return;
    connection->tls->input = bytes;
    while (!connection->ended && decrypt_record(connection))
        take_input(connection);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space)
{
    struct connection *connection = container_of(stream, struct connection, tcp);
    if (size < 0) /* a client that has only stopped sending still gets its replies */
        end(connection, size != UV_EOF);
    else if (size > 0 && connection->set->gate->credentials)
        decrypt(connection, (struct text){space->base, (size_t)size});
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
    tls_free(connection->tls);
    free(connection);
}

static void attend(struct job *job)
{
    struct connection *connection = container_of(job, struct connection, attend);
    connection->turn_frames = 0;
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
    else if (connection->turn_frames >= TURN_FRAMES)
        wake(connection);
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
    connection->known_at = clock_steady();
    connection->caller.service = connections->service;
    connection->caller.wake = on_caller_woken;
    DL_APPEND(connections->all, connection);
    if (uv_accept(listener, stream_of(connection)) < 0)
        end(connection, true);
    if (++connections->n > connections->service->max_connections)
        refuse(connection, SHOAL_EBUSY, "the server has as many connections as it can hold");
    uv_tcp_nodelay(&connection->tcp, true);
    uv_tcp_keepalive(&connection->tcp, true, KEEPALIVE_SECONDS);
    wake(connection);
}

bool connections_attend(struct connections *connections)
{
    struct jobs due = {0};
    jobs_move(&due, &connections->woken);
    jobs_run(&due);
    return connections->woken.first;
}

void connections_check(struct connections *connections)
{
    double now = clock_steady();
    for (struct connection *connection = connections->service->tokens ? connections->all : NULL;
         connection; connection = connection->next) {
        if (connection->caller.watches)
            wake(connection);
        if (!caller_is_stranger(&connection->caller))
            connection->known_at = now;
        else if (connection->ended)
            end(connection, true);
        else if (now - connection->known_at > LIMIT_STRANGER_SECONDS)
            refuse(connection, SHOAL_EUNAUTHORIZED, "no good token was shown in time");
    }
}

void connections_end(struct connections *connections, bool at_once)
{
    for (struct connection *connection = connections->all; connection;
         connection = connection->next)
        end(connection, at_once);
}
