/* A call, kept whole from its making until its result is delivered, so that it can go again. */
#ifndef SHOAL_CLIENT_REQUEST_H
#define SHOAL_CLIENT_REQUEST_H

#include "client/lib/producer.h"
#include "proto/error.h"
#include "proto/message.h"
#include "shoal/shoal.h"

struct request;

/* Takes the decoded result, or NULL after a failure that `error` describes. It sets `error` if it
 * cannot read the result. */
typedef void request_finish(const struct request *request, const msgpack_object *result,
                            msgpack_zone *zone, struct error *error);

struct watch {
    shoal_event_callback *callback;
    void *context;
    uint64_t after; /* the id to resume from */
    bool has_after;
    bool is_live; /* on this connection, so that no timeout runs */
};

struct request {
    struct request *prev, *next;
    uint32_t id;
    struct pack frame;
    size_t written; /* bytes of the frame, in this attempt */
    bool repeatable;
    bool in_doubt; /* an attempt's reply was lost */

    bool answered;
    int code;           /* of the answer */
    struct pack answer; /* the result as MessagePack, or the error's text */

    /* Of `add`, `merge` and `watch`: the stamp is the end of the frame, so it can be replaced. */
    struct producer *producer;
    struct watch *watch;
    struct pack_entries options;
    size_t unstamped_size;
    uint64_t seq;

    /* Of a batch. */
    size_t n_points;
    bool wants_labels;
    shoal_callback *callback;

    request_finish *finish;
    void *context;
};

void request_free(struct request *request);

/* Ends the frame with its producer's next number, or its watch's place, instead of an earlier one.
 */
void request_stamp(struct request *request);

/* Keeps a copy of the reply. False if memory runs out. */
bool request_answer(struct request *request, const struct message *reply);

/* Describes an answer that is an error. */
void request_error(const struct request *request, struct error *error);

#endif
