/* The MessagePack-RPC envelope:
 *
 *     request       [0, id, method, params]
 *     reply         [1, id, error, result]
 *     notification  [2, method, params] */
#ifndef SHOAL_PROTO_MESSAGE_H
#define SHOAL_PROTO_MESSAGE_H

#include "proto/error.h"
#include "proto/pack.h"

enum message_kind {
    MESSAGE_REQUEST,
    MESSAGE_REPLY,
    MESSAGE_NOTIFICATION,
};

/* A message whose body is not decoded yet. It borrows from its frame. */
struct message {
    enum message_kind kind;
    uint64_t id;        /* of a request or reply */
    struct text method; /* of a request or notification */
    struct text error;  /* of a reply: "code: text", with NULL data on success */
    struct text body;   /* the params or the result, as MessagePack */
};

/* Whether a frame that starts with this byte can be a message. */
bool message_may_start_with(char first);

/* Reads the envelope of a frame that frame_scan found complete. False if it is no message. */
bool message_parse(const char *frame, size_t size, struct message *out);

/* Reads the first param without decoding the rest. False if there is none or it is not text. */
bool message_first_text(const struct message *message, struct text *out);

/* Decodes the body into `zone`; text and bin stay in the frame. False if memory runs out. */
bool message_decode_body(const struct message *message, msgpack_zone *zone, msgpack_object *out);

/* Each writes a message up to its params or result, which must follow. */
void message_pack_request(struct pack *pack, uint64_t id, const char *method);
void message_pack_notification(struct pack *pack, const char *method);
void message_pack_reply(struct pack *pack, uint64_t id);

/* Writes a whole reply. */
void message_pack_error(struct pack *pack, uint64_t id, const struct error *error);

#endif
