/* Turns a command's result or error into a status and a body. For any thread. */
#ifndef SHOAL_NET_HTTP_ANSWER_H
#define SHOAL_NET_HTTP_ANSWER_H

#include "commands/command.h"
#include "net/http/head.h"

/* Starts zeroed. If memory runs out, its body has failed. */
struct answer {
    unsigned status;
    const char *type;
    struct pack body;
    struct text file; /* sent in place of the body, without a copy; it outlasts the response */
    uint64_t etag;    /* 0 for none */
    unsigned methods; /* to list as allowed, or 0 */
    bool is_page;     /* a browser may show it, or run it */
};

/* Both set the type and the body. A status that is set already stays, for answer_error. */
void answer_error(struct answer *answer, enum format format, const struct error *error);
void answer_result(struct answer *answer, enum format format, const struct command *command,
                   const struct message *reply);

/* The error that a reply carries. */
struct error error_of_reply(const struct message *reply);

/* A message's body, decoded. */
struct decoded {
    msgpack_zone zone;
    msgpack_object root;
};

/* False if memory runs out. Otherwise decoded_fini is owed. */
bool decoded_init(struct decoded *decoded, struct text encoded);
void decoded_fini(struct decoded *decoded);

#endif
