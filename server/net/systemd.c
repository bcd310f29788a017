#include "net/systemd.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <systemd/sd-daemon.h>

#include "base/log.h"
#include "proto/text.h"

#define FEEDS_PER_PERIOD 4

static int take_socket(struct systemd_sockets *sockets, int fd, const char *name,
                       struct error *error)
{
    int *slot = strcmp(name, "rpc") == 0    ? &sockets->rpc
                : strcmp(name, "http") == 0 ? &sockets->http
                                            : NULL;
    if (!slot)
        return error_set(error, SHOAL_EINVALID,
                         "a passed socket is named \"%s\"; set FileDescriptorName= to rpc or http",
                         name);
    if (*slot >= 0)
        return error_set(error, SHOAL_EINVALID,
                         "two passed sockets are named %s; give its unit one ListenStream=", name);
    if (sd_is_socket_inet(fd, AF_UNSPEC, SOCK_STREAM, true, 0) <= 0)
        return error_set(error, SHOAL_EINVALID,
                         "the passed socket %s must listen on TCP; use ListenStream=HOST:PORT",
                         name);
    *slot = fd;
    return 0;
}

int systemd_take_sockets(struct systemd_sockets *out, struct error *error)
{
    *out = (struct systemd_sockets){-1, -1};
    char **names = NULL;
    int n = sd_listen_fds_with_names(false, &names);
    if (n < 0)
        return error_set(error, SHOAL_EINVALID, "cannot take the passed sockets: %s", strerror(-n));
    int status = 0;
    for (int i = 0; i < n; i++) {
        if (status == 0)
            status = take_socket(out, SD_LISTEN_FDS_START + i, names[i], error);
        free(names[i]);
    }
    free(names);
    return status;
}

void systemd_ready(const char *address, const struct error *failure)
{
    char status[1024];
    snprintf(status, sizeof status, "Listening on %s%s%s", address,
             failure ? "; the last reload failed: " : "", failure ? failure->text : "");
    text_make_printable(status, strlen(status));
    sd_notifyf(false, "READY=1\nSTATUS=%s", status);
}

void systemd_reloading(void)
{
    sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, uv_hrtime() / 1000);
}

void systemd_stopping(void)
{
    sd_notify(false, "STOPPING=1\nSTATUS=Stopping");
}

static void feed(uv_timer_t *timer)
{
    struct systemd_watchdog *watchdog = timer->data;
    bool responsive = sessions_are_responsive(watchdog->sessions, watchdog->seconds);
    if (responsive)
        sd_notify(false, "WATCHDOG=1");
    else if (!watchdog->starving)
        log_error("a thread has been on one job for %g s; leaving systemd's watchdog unfed",
                  watchdog->seconds);
    watchdog->starving = !responsive;
}

void systemd_watchdog_start(struct systemd_watchdog *watchdog, uv_loop_t *loop,
                            struct sessions *sessions)
{
    uint64_t period_us;
    if (sd_watchdog_enabled(false, &period_us) <= 0)
        return;
    *watchdog = (struct systemd_watchdog){.sessions = sessions, .seconds = (double)period_us / 1e6};
    uv_timer_init(loop, &watchdog->timer);
    watchdog->timer.data = watchdog;
    uv_timer_start(&watchdog->timer, feed, 0, period_us / 1000 / FEEDS_PER_PERIOD);
}
