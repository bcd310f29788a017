/* One request, from its head to the end of its response. While it waits for a call or for another
 * thread, its connection is suspended. */
#ifndef SHOAL_NET_HTTP_EXCHANGE_H
#define SHOAL_NET_HTTP_EXCHANGE_H

#include "commands/dispatch.h"
#include "net/http/params.h"
#include "net/http/site.h"

/* What comes next. */
enum stage {
    STAGE_PARSE,
    STAGE_CALL,
    STAGE_AWAIT,
    STAGE_RENDER,
    STAGE_RESPOND,
    STAGE_STREAM,
};

struct exchange {
    struct site *site;
    struct MHD_Connection *connection; /* NULL once the request is over */
    enum stage stage;
    bool suspended;
    bool abandoned;

    struct head head;
    enum method method;
    bool is_head; /* which `method` shows as GET */
    struct http_route route;
    enum format body_format, reply_format;
    bool wants_body;
    bool cut_short; /* it is answered without its body being read */
    struct pack body;
    size_t body_bytes; /* its share of the site's */
    struct pairs options;
    struct pack params;

    struct caller caller;
    struct message reply; /* it lies in the caller's output */
    struct error error;   /* once there is one, it is the answer */
    struct answer answer;

    uv_work_t work;
    bool working; /* another thread has all of it but `suspended` and `abandoned` */

    /* Of an event stream, whose unsent text is in the answer's body. */
    size_t sent;
    uint64_t heartbeat_ms; /* when the next is due */
};

/* NULL if memory runs out. */
struct exchange *exchange_new(struct site *site, struct MHD_Connection *connection);

/* Once the request is in: goes as far as it can without waiting. MHD_NO closes the connection. */
enum MHD_Result exchange_advance(struct exchange *exchange);

void exchange_suspend(struct exchange *exchange);
/* Call it now and then while it is suspended. */
void exchange_tick(struct exchange *exchange);
/* Cancels its call, if that is a long one. */
void exchange_abandon(struct exchange *exchange);
/* It is freed as soon as its call has ended. */
void exchange_end(struct exchange *exchange);

#endif
