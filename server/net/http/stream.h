/* A watch as server-sent events. */
#ifndef SHOAL_NET_HTTP_STREAM_H
#define SHOAL_NET_HTTP_STREAM_H

#include <sys/types.h>

#include "proto/message.h"

/* libmicrohttpd's reader for a response. Its context is an exchange whose watch is running. */
ssize_t stream_read(void *context, uint64_t position, char *buffer, size_t size);

/* Cuts a message off the front of a caller's output. False at its end. */
bool stream_take_message(struct text *rest, struct message *out);

#endif
