/* The headers of a request that matter here. */
#ifndef SHOAL_NET_HTTP_HEAD_H
#define SHOAL_NET_HTTP_HEAD_H

#include <microhttpd.h>

#include "proto/error.h"
#include "proto/text.h"

#define TYPE_JSON "application/json"
#define TYPE_MSGPACK "application/msgpack"
#define TYPE_NPY "application/x-npy"
#define TYPE_EVENTS "text/event-stream"

enum format {
    FORMAT_JSON,
    FORMAT_MSGPACK,
    FORMAT_NPY,
};

/* Each is NULL if it was not sent, and lasts as long as the request. */
struct head {
    const char *host, *origin, *fetch_site, *fetch_mode, *authorization;
    const char *content_type, *content_length, *content_encoding;
    const char *accept, *if_none_match, *last_event_id;
};

struct head head_read(struct MHD_Connection *connection);

/* The token in `Authorization: Bearer`; empty if there is none. */
struct text head_token(const struct head *head);

/* Errors: SHOAL_EINVALID for a type or an encoding that cannot be read. */
int head_body_format(const struct head *head, enum format *out, struct error *error);
enum format head_reply_format(const struct head *head);

/* Whether `list`, which may be NULL, has the word between its commas or spaces, in any case. */
bool list_has(const char *list, struct text word);

#endif
