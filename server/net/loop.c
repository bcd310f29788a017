#include "net/loop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/log.h"
#include "engine/kernels/kernels.h"
#include "net/connection.h"
#include "net/socket.h"
#include "net/systemd.h"

#define TICK_MS 1000
#define GRACE_MS 3000 /* for clients to read their last replies */
/* At the limit of open files libuv drops clients without a word, and SQLite fails. */
#define RESERVED_FILES 32
#define FILES_PER_WORKER 2

struct loop {
    uv_loop_t uv;
    uv_tcp_t listener;
    uv_async_t collect;
    uv_prepare_t before_sleep;
    uv_signal_t terminate, interrupt;
    uv_timer_t tick, grace;
    bool stopping;
    struct connections connections;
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
    sessions_collect(loop_of(collect)->connections.sessions);
}

/* Replies and requests gather over one turn of the loop, and leave together. */
static void on_before_sleep(uv_prepare_t *handle)
{
    struct loop *loop = loop_of(handle);
    connections_attend(&loop->connections);
    sessions_flush(loop->connections.sessions);
    if (loop->stopping && loop->connections.n == 0)
        uv_stop(&loop->uv);
}

static void on_tick(uv_timer_t *timer)
{
    sessions_tick(loop_of(timer)->connections.sessions);
}

static void on_grace_over(uv_timer_t *timer)
{
    connections_end(&loop_of(timer)->connections, true);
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
}

static int start(struct loop *loop, const char *address, struct error *error)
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
        (status = uv_signal_start(&loop->terminate, on_signal, SIGTERM)) < 0 ||
        (status = uv_signal_start(&loop->interrupt, on_signal, SIGINT)) < 0)
        return error_set(error, SHOAL_EBUSY, "cannot start the loop: %s", uv_strerror(status));
    return socket_listen(&loop->listener, address, on_connection, error);
}

static void serve(struct loop *loop, const struct config *config)
{
    struct sessions *sessions = loop->connections.sessions;
    unsigned workers = sessions_stats(sessions).workers;
    size_t files = socket_raise_limit();
    size_t reserved = RESERVED_FILES + (size_t)FILES_PER_WORKER * workers;
    loop->connections.limit = files > reserved ? files - reserved : 1;

    struct socket_address address = socket_local(&loop->listener);
    fprintf(stderr, "shoald " SHOAL_VERSION " listening on %s (%u worker%s, %s, database %s)\n",
            address.text, workers, workers == 1 ? "" : "s", kernels_name(), config->db);
    if (!address.loopback)
        log_line("warning: whoever can reach %s can read, change and drop every session",
                 address.text);

    sessions_set_waker(sessions, wake, &loop->collect);
    uv_timer_start(&loop->tick, on_tick, 0, TICK_MS);
    systemd_ready("Listening on %s", address.text);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    sessions_set_waker(sessions, NULL, NULL);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

int loop_run(struct sessions *sessions, const struct config *config, struct error *error)
{
    struct loop *loop = calloc(1, sizeof *loop);
    if (!loop || uv_loop_init(&loop->uv) < 0) {
        free(loop);
        return error_set(error, SHOAL_EBUSY, "cannot start the loop");
    }
    loop->connections.sessions = sessions;
    loop->connections.telegraf_rules = config->telegraf_rules;
    int status = start(loop, config->listen, error);
    if (status == 0)
        serve(loop, config);
    uv_walk(&loop->uv, close_handle, NULL);
    uv_run(&loop->uv, UV_RUN_DEFAULT);
    uv_loop_close(&loop->uv);
    free(loop);
    return status;
}
