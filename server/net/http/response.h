/* Gives an answer its headers, and keeps those that are asked for again and again. */
#ifndef SHOAL_NET_HTTP_RESPONSE_H
#define SHOAL_NET_HTTP_RESPONSE_H

#include "net/http/answer.h"

/* Takes the answer's body over. `origin` is NULL, or may read it. NULL if memory runs out. */
struct MHD_Response *response_new(struct answer *answer, const char *origin);

/* The same for a body that comes bit by bit. */
struct MHD_Response *response_new_stream(const struct answer *answer, const char *origin,
                                         MHD_ContentReaderCallback read, void *context);

/* It depends only on the content, and so holds across options, names and restarts. */
uint64_t etag_of(struct text content, enum format format);
bool etag_is_known(uint64_t etag, const struct head *head);

#define RESPONSE_CACHE_SLOTS 256
#define RESPONSE_CACHE_MAX_BYTES (64U << 10) /* of one body */

/* Responses by their ETags. Starts zeroed. */
struct response_cache {
    struct {
        uint64_t etag;
        struct MHD_Response *response;
    } slots[RESPONSE_CACHE_SLOTS];
};

void response_cache_fini(struct response_cache *cache);
/* Borrowed; NULL if it is not there. */
struct MHD_Response *response_cache_find(const struct response_cache *cache, uint64_t etag);
/* Takes the reference over. */
void response_cache_put(struct response_cache *cache, uint64_t etag, struct MHD_Response *response);

#endif
