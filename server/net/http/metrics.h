/* Prometheus's text format. */
#ifndef SHOAL_NET_HTTP_METRICS_H
#define SHOAL_NET_HTTP_METRICS_H

#include "net/http/site.h"

#define METRICS_TYPE "text/plain; version=0.0.4; charset=utf-8"

void metrics_print_server(const struct site *site, struct pack *out);

/* Of the sessions in a reply to `list`; nothing if that is an error. For any thread. */
void metrics_print_sessions(const struct message *reply, struct pack *out);

#endif
