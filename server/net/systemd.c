#include "net/systemd.h"

#include <stdarg.h>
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

void systemd_ready(const char *status, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, status);
    vsnprintf(line, sizeof line, status, arguments);
    va_end(arguments);
    text_make_printable(line, strlen(line));
    sd_notifyf(false, "READY=1\nSTATUS=%s", line);
}

void systemd_reloading(void)
{
    sd_notifyf(false, "RELOADING=1\nMONOTONIC_USEC=%" PRIu64, uv_hrtime() / 1000);
}

void systemd_stopping(void)
{
    sd_notify(false, "STOPPING=1\nSTATUS=Stopping");
}
