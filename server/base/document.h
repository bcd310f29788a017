#ifndef SHOAL_BASE_DOCUMENT_H
#define SHOAL_BASE_DOCUMENT_H

#include "proto/error.h"
#include "proto/pack.h"

/* A decoded MessagePack value that owns its bytes. */
struct document {
    struct pack encoded;
    msgpack_zone *zone;
    msgpack_object root;
};

/* Copies the first value in `encoded`, which need not be sound. document_fini is owed either way.
 * Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int document_init(struct document *document, struct text encoded, struct error *error);
void document_fini(struct document *document);

#endif
