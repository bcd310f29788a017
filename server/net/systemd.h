/* What shoald tells systemd, and takes from it. Without systemd, none of it does anything. */
#ifndef SHOAL_NET_SYSTEMD_H
#define SHOAL_NET_SYSTEMD_H

#include <uv.h>

#include "sessions/sessions.h"

/* Listening TCP sockets, by their FileDescriptorName; -1 for one that was not passed. */
struct systemd_sockets {
    int rpc, http;
};

/* Errors: SHOAL_EINVALID, for any other socket. */
int systemd_take_sockets(struct systemd_sockets *out, struct error *error);

/* After the start, and after each reload. `failure` is that of the reload, or NULL. */
void systemd_ready(const char *address, const struct error *failure);
void systemd_reloading(void);
void systemd_stopping(void);

struct systemd_watchdog {
    uv_timer_t timer;
    struct sessions *sessions;
    double seconds;
    bool starving;
};

/* Feeds the watchdog while the loop turns, and no thread has spent WatchdogSec on one job.
 * The timer is closed with the loop's other handles. */
void systemd_watchdog_start(struct systemd_watchdog *watchdog, uv_loop_t *loop,
                            struct sessions *sessions);

#endif
