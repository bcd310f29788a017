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

/* After the start, and after each reload. `status` is for `systemctl status`. */
void systemd_ready(const char *status, ...) __attribute__((format(printf, 1, 2)));
void systemd_reloading(void);
void systemd_stopping(void);

#endif
