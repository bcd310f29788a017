#include "net/loop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "engine/kernels/kernels.h"
#include "net/connection.h"
#include "net/http/http.h"
#include "net/socket.h"
#include "net/systemd.h"

#define TICK_MS 1000
#define GRACE_MS 3000 /* for clients to read their last replies */
/* At the limit of open files libuv drops clients without a word, and SQLite fails. */
#define RESERVED_FILES 32
#define FILES_PER_WORKER 2
#define HTTP_SHARE 4 /* of the other files */
#define BACKLOG_SHARE \
    8 /* of max-memory, for calls; as much again is for frames that are arriving */

struct loop {
    uv_loop_t uv;
    uv_tcp_t listener;
    uv_async_t collect;
    uv_prepare_t before_sleep;
    uv_signal_t terminate, interrupt, hang_up;
    uv_timer_t tick, grace;
    struct systemd_sockets passed;
    struct systemd_watchdog watchdog;
    bool stopping;
    struct config *config;
    struct gate *gate;
    struct service service;
    struct connections connections;
    struct http *http; /* may be NULL */
};

static struct loop *loop_of(const void *handle)
{
    return container_of(((const uv_handle_t *)handle)->loop, struct loop, uv);
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status < 0)
        log_line("cannot accept a connection: %s", uv_strerror(status));
    else
        connections_accept(&loop_of(listener)->connections, listener);
}

static void wake(void *collect)
{
    uv_async_send(collect);
}

static void on_collect(uv_async_t *collect)
{
    sessions_collect(loop_of(collect)->service.sessions);
}

/* Replies and requests gather over one turn of the loop, and leave together. */
static void on_before_sleep(uv_prepare_t *handle)
{
    struct loop *loop = loop_of(handle);
    if (connections_attend(&loop->connections))
        uv_async_send(&loop->collect);
    http_attend(loop->http);
    sessions_flush(loop->service.sessions);
    if (loop->stopping && loop->connections.n == 0 && http_is_idle(loop->http))
        uv_stop(&loop->uv);
}

static void on_tick(uv_timer_t *timer)
{
    sessions_tick(loop_of(timer)->service.sessions);
    connections_check(&loop_of(timer)->connections);
}

static void on_grace_over(uv_timer_t *timer)
{
    connections_end(&loop_of(timer)->connections, true);
    http_end(loop_of(timer)->http, true);
}

static void on_signal(uv_signal_t *signal, int number)
{
    struct loop *loop = loop_of(signal);
    if (loop->stopping)
        return;
    log_info("stopping on %s", number == SIGTERM ? "SIGTERM" : "SIGINT");
    systemd_stopping();
    loop->stopping = true;
    uv_close((uv_handle_t *)&loop->listener, NULL);
    uv_timer_start(&loop->grace, on_grace_over, GRACE_MS, 0);
    connections_end(&loop->connections, false);
    http_end(loop->http, false);
}

static void on_reload(uv_signal_t *signal, int number)
{
    (void)number;
    struct loop *loop = loop_of(signal);
    struct error error;
    if (loop->stopping)
        return;
    systemd_reloading();
    bool failed = gate_reload(loop->gate, loop->config, loop->service.sessions, &error) < 0;
    if (failed)
        log_error("cannot reload, so nothing has changed: %s", error.text);
    else
        log_info("reloaded tokens, certificates and templates");
    loop->service.tokens = loop->gate->tokens;
    connections_check(&loop->connections);
    systemd_ready(socket_local(&loop->listener).text, failed ? &error : NULL);
}

static int start(struct loop *loop, struct error *error)
{
    uv_tcp_init(&loop->uv, &loop->listener);
    uv_timer_init(&loop->uv, &loop->grace);
    uv_timer_init(&loop->uv, &loop->tick);
    uv_prepare_init(&loop->uv, &loop->before_sleep);
    uv_prepare_start(&loop->before_sleep, on_before_sleep);
    int status;
    if ((status = uv_async_init(&loop->uv, &loop->collect, on_collect)) < 0 ||
        (status = uv_signal_init(&loop->uv, &loop->terminate)) < 0 ||
        (status = uv_signal_init(&loop->uv, &loop->interrupt)) < 0 ||
        (status = uv_signal_init(&loop->uv, &loop->hang_up)) < 0 ||
        (status = uv_signal_start(&loop->hang_up, on_reload, SIGHUP)) < 0 ||
        (status = uv_signal_start(&loop->terminate, on_signal, SIGTERM)) < 0 ||
        (status = uv_signal_start(&loop->interrupt, on_signal, SIGINT)) < 0)
        return error_set(error, SHOAL_EBUSY, "cannot start the loop: %s", uv_strerror(status));
    if (systemd_take_sockets(&loop->passed, error) < 0 ||
        socket_listen(&loop->listener, loop->passed.rpc, loop->config->listen, on_connection,
                      error) < 0)
        return error->code;
    return gate_check_address(loop->gate, loop->config, socket_local(&loop->listener), error);
}

/* Shares the open files out between the ports, and opens the one for HTTP. */
static int start_http(struct loop *loop, struct error *error)
{
    const struct config *config = loop->config;
    size_t files = socket_raise_limit();
    size_t reserved = RESERVED_FILES + (size_t)FILES_PER_WORKER * config->sessions.workers;
    size_t most = files > reserved ? files - reserved : 1;
    bool is_off = loop->passed.http < 0 && strcmp(config->http, HTTP_OFF) == 0;
    size_t share = is_off ? 0 : most / HTTP_SHARE;
    loop->service.max_connections = MIN(config->max_connections, most - share);
    if (is_off)
        return 0;
    unsigned limit = (unsigned)MIN(config->max_connections, share + 1);
    int status =
        http_start(&loop->uv, &loop->connections, loop->passed.http, limit, &loop->http, error);
    if (status == 0)
        return gate_check_address(loop->gate, config, http_address(loop->http), error);
    if (status != SHOAL_ECONNECTION || !config->http_is_optional)
        return status;
    log_line("warning: going on without HTTP: %s with --http", error->text);
    return 0;
}

static void serve(struct loop *loop)
{
    struct sessions *sessions = loop->service.sessions;
    unsigned workers = loop->config->sessions.workers;
    struct socket_address http = http_address(loop->http);
    fprintf(stderr,
            "shoald " SHOAL_VERSION " listening on %s%s%s (%s%u worker%s, %s, database %s)\n",
            socket_local(&loop->listener).text, *http.text ? " and http on " : "", http.text,
            loop->gate->credentials ? "TLS, " : "", workers, workers == 1 ? "" : "s",
            kernels_name(), loop->config->db);

    sessions_set_templates(sessions, loop->config->templates);
    sessions_set_waker(sessions, wake, &loop->collect);
    uv_timer_start(&loop->tick, on_tick, 0, TICK_MS);
    systemd_watchdog_start(&loop->watchdog, &loop->uv, sessions);
    systemd_ready(socket_local(&loop->listener).text, NULL);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    sessions_set_waker(sessions, NULL, NULL);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

int loop_run(struct sessions *sessions, struct config *config, struct gate *gate,
             struct error *error)
{
    struct loop *loop = calloc(1, sizeof *loop);
    if (!loop || uv_loop_init(&loop->uv) < 0) {
        free(loop);
        return error_set(error, SHOAL_EBUSY, "cannot start the loop");
    }
    loop->config = config;
    loop->gate = gate;
    loop->service = (struct service){
        .sessions = sessions,
        .tokens = gate->tokens,
        .max_backlog = config->sessions.max_memory / BACKLOG_SHARE,
    };
    loop->connections.service = &loop->service;
    loop->connections.config = config;
    loop->connections.gate = gate;
    int status = start(loop, error);
    if (status == 0)
        status = start_http(loop, error);
    if (status == 0)
        serve(loop);
    uv_walk(&loop->uv, close_handle, NULL);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    http_free(loop->http);
    uv_loop_close(&loop->uv);
    free(loop);
    return status;
}
