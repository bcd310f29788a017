#include "net/http/http.h"

#include <errno.h>
#include <fcntl.h>
#include <gnutls/abstract.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

#include "base/failure.h"
#include "net/http/intake.h"
#include "net/http/linger.h"

#define TICK_MS 250
#define MIN_BODY_BYTES_PER_MS 8 /* a body that comes more slowly uses up the timeout */
#define NEVER UINT64_MAX

/* One connection. libmicrohttpd times out only silence, so a client that trickles has a deadline.
 */
struct client {
    struct client *prev, *next;
    int socket;
    uint64_t deadline_ms;
    uint64_t welcome_ms; /* where tokens are needed, only a request with a good one puts this off */
    struct credentials *credentials; /* NULL without TLS */
    size_t barren_bytes;             /* read under TLS since the last piece of a request */
    struct exchange *exchange;       /* NULL between requests */
};

struct http {
    struct site site;
    struct MHD_Daemon *daemon;
    struct socket_address address;
    struct client *clients;
    struct lingering lingering;
    uv_tcp_t listener;
    uv_poll_t events;
    uv_timer_t tick;
    uv_idle_t awake; /* keeps the loop from sleeping */
};

static uint64_t fresh_deadline(const struct http *http)
{
    return uv_now(http->site.loop) + 1000ULL * http->site.config->http_timeout;
}

static gnutls_session_t tls_session(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
}

/* libmicrohttpd wants certificates of its own, and cannot reload them. It gets none, and each
 * connection gets the gate's before its handshake. */
static int offer_no_certificate(gnutls_session_t session, const gnutls_datum_t *authorities,
                                int n_authorities, const gnutls_pk_algorithm_t *algorithms,
                                int n_algorithms, gnutls_pcert_st **chain, unsigned *length,
                                gnutls_privkey_t *key)
{
    (void)session, (void)authorities, (void)n_authorities, (void)algorithms, (void)n_algorithms;
    (void)chain, (void)length, (void)key;
    return -1;
}

static ssize_t pull(gnutls_transport_ptr_t context, void *out, size_t size)
{
    struct client *client = context;
    if (client->barren_bytes > TLS_MAX_BARREN_BYTES) {
        errno = EMSGSIZE;
        return -1;
    }
    ssize_t received = recv(client->socket, out, size, 0);
    client->barren_bytes += received > 0 ? (size_t)received : 0;
    return received;
}

static bool start_tls(struct client *client, gnutls_session_t session)
{
    gnutls_transport_set_ptr2(session, client, gnutls_transport_get_ptr(session));
    gnutls_transport_set_pull_function(session, pull);
    return credentials_apply(client->credentials, session);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **slot,
                          enum MHD_ConnectionNotificationCode change)
{
    struct http *http = context;
    struct client *client = *slot;
    if (change == MHD_CONNECTION_NOTIFY_STARTED && (client = *slot = calloc(1, sizeof *client))) {
        client->socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        client->deadline_ms = client->welcome_ms = fresh_deadline(http);
        client->credentials = credentials_retain(http->site.peers->gate->credentials);
        if (client->credentials && !start_tls(client, tls_session(connection)))
            shutdown(client->socket, SHUT_RDWR);
        DL_APPEND(http->clients, client);
        http->site.n_clients++;
    } else if (client) {
        DL_DELETE(http->clients, client);
        http->site.n_clients--;
        credentials_release(client->credentials);
        free(client);
    }
}

/* Called for the head, for each piece of the body, at its end, and again after each resume. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *size, void **slot)
{
    (void)version;
    struct http *http = context;
    struct client *client = *slot;
    if (!client) {
        client = *slot =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
        if (!client || !(client->exchange = exchange_new(&http->site, connection)))
            return MHD_NO;
        client->deadline_ms = fresh_deadline(http);
        if (client->credentials)
            client->exchange->caller.identity = tls_client_identity(tls_session(connection));
        return intake_head(client->exchange, method, path);
    }
    client->barren_bytes = 0;
    if (*size == 0) {
        client->deadline_ms = NEVER;
        return exchange_advance(client->exchange);
    }
    if (intake_body(client->exchange, (struct text){piece, *size}))
        client->deadline_ms += *size / MIN_BODY_BYTES_PER_MS;
    *size = 0;
    return MHD_YES;
}

static void on_request_over(void *context, struct MHD_Connection *connection, void **slot,
                            enum MHD_RequestTerminationCode how)
{
    (void)connection, (void)how;
    struct http *http = context;
    struct client *client = *slot;
    if (!client || !client->exchange)
        return;
    if (client->exchange->cut_short)
        lingering_add(&http->lingering, http->site.loop, client->socket);
    if (!caller_is_stranger(&client->exchange->caller))
        client->welcome_ms = fresh_deadline(http);
    exchange_end(client->exchange);
    client->exchange = NULL;
    client->deadline_ms = fresh_deadline(http);
}

/* A name may hold "%2F", so a path is split first and decoded afterwards. */
static size_t keep_escapes(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static bool has_hung_up(const struct client *client)
{
    return poll(&(struct pollfd){.fd = client->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

/* libmicrohttpd does not look at a suspended connection. */
static void on_tick(uv_timer_t *tick)
{
    struct http *http = container_of(tick, struct http, tick);
    for (struct client *client = http->clients; client; client = client->next) {
        bool known = client->exchange && !caller_is_stranger(&client->exchange->caller);
        uint64_t now = uv_now(tick->loop);
        if (now > client->deadline_ms || (!known && now > client->welcome_ms))
            shutdown(client->socket, SHUT_RDWR);
        if (!client->exchange || !client->exchange->suspended)
            continue;
        if (has_hung_up(client))
            exchange_abandon(client->exchange);
        else
            exchange_tick(client->exchange);
    }
    lingering_expire(&http->lingering, uv_now(tick->loop));
    http->site.due = true;
}

static void on_events(uv_poll_t *events, int status, int kinds)
{
    (void)status, (void)kinds;
    container_of(events, struct http, events)->site.due = true;
}

static void stay_awake(uv_idle_t *awake)
{
    (void)awake;
}

void http_attend(struct http *http)
{
    if (!http || !http->site.due)
        return;
    http->site.due = false;
    MHD_run(http->daemon);
    MHD_UNSIGNED_LONG_LONG wait_ms;
    http->site.due |= MHD_get_timeout(http->daemon, &wait_ms) == MHD_YES && wait_ms == 0;
    if (http->site.due)
        uv_idle_start(&http->awake, stay_awake);
    else
        uv_idle_stop(&http->awake);
}

/* libuv binds the port, as it does the other, and then lets go of it. */
static int open_port(struct http *http, int passed, int *socket, struct error *error)
{
    uv_tcp_init(http->site.loop, &http->listener);
    int status = socket_listen(&http->listener, passed, http->site.config->http, NULL, error);
    if (status == 0 && uv_fileno((uv_handle_t *)&http->listener, socket) == 0) {
        http->address = socket_local(&http->listener);
        *socket = fcntl(*socket, F_DUPFD_CLOEXEC, 0);
    }
    uv_close((uv_handle_t *)&http->listener, NULL);
    return status;
}

static struct MHD_Daemon *start_daemon(struct http *http, int socket, unsigned limit)
{
    bool tls = http->site.peers->gate->credentials;
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, limit, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, http->site.config->http_timeout, NULL},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, true, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_over, http},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)keep_escapes, NULL},
        {tls ? MHD_OPTION_HTTPS_CERT_CALLBACK : MHD_OPTION_END, 0, (void *)offer_no_certificate},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (tls ? MHD_USE_TLS : 0), 0,
                            NULL, NULL, on_request, http, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
}

int http_start(uv_loop_t *loop, const struct connections *peers, int passed, unsigned limit,
               struct http **out, struct error *error)
{
    struct http *http = *out = calloc(1, sizeof *http);
    if (!http)
        return error_no_memory(error);
    http->site = (struct site){
        .loop = loop, .config = peers->config, .service = peers->service, .peers = peers};
    int socket = -1;
    if (open_port(http, passed, &socket, error) < 0)
        return error->code;
    if (socket < 0 || !(http->daemon = start_daemon(http, socket, limit)) ||
        uv_poll_init(loop, &http->events,
                     MHD_get_daemon_info(http->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd) < 0)
        return error_set(error, SHOAL_EBUSY, "cannot start to serve HTTP");
    uv_poll_start(&http->events, UV_READABLE, on_events);
    uv_idle_init(loop, &http->awake);
    uv_timer_init(loop, &http->tick);
    uv_timer_start(&http->tick, on_tick, 0, TICK_MS);
    return 0;
}

struct socket_address http_address(const struct http *http)
{
    return http && http->daemon ? http->address : (struct socket_address){.loopback = true};
}

void http_end(struct http *http, bool at_once)
{
    if (!http || !http->daemon)
        return;
    if (!http->site.stopping)
        close(MHD_quiesce_daemon(http->daemon));
    http->site.stopping = true;
    for (struct client *client = http->clients; client; client = client->next) {
        if (at_once)
            shutdown(client->socket, SHUT_RDWR);
        if (client->exchange)
            exchange_abandon(client->exchange);
    }
}

bool http_is_idle(const struct http *http)
{
    return !http || http->site.n_exchanges == 0;
}

void http_free(struct http *http)
{
    if (!http)
        return;
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    response_cache_fini(&http->site.cache);
    pack_fini(&http->site.openapi);
    free(http);
}
