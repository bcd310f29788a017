/* Finds where a MessagePack value ends, without allocating.
 *
 * msgpack-c reserves whatever a header claims, so nothing is decoded before this scanner has seen
 * all of it and found it within the limits. */
#ifndef SHOAL_PROTO_FRAME_H
#define SHOAL_PROTO_FRAME_H

#include <msgpack.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/limits.h"

struct frame_limits {
    size_t bytes;
    size_t values;
};

#define FRAME_REQUEST_LIMITS ((struct frame_limits){LIMIT_FRAME_BYTES, LIMIT_FRAME_VALUES})

/* Zeroed before each frame. */
struct frame_scanner {
    size_t size;   /* the frame's size once complete; until then, a lower bound */
    size_t values; /* that its containers have announced */
    unsigned depth;
    uint32_t left[LIMIT_FRAME_DEPTH + 1]; /* values to come in each open container */
};

enum frame_status {
    FRAME_COMPLETE,
    FRAME_PARTIAL,
    FRAME_MALFORMED,
    FRAME_TOO_LARGE,
    FRAME_TOO_MANY_VALUES,
    FRAME_TOO_DEEP,
};

/* `data` holds the frame from its first byte, and perhaps more. After FRAME_PARTIAL, call again
 * when there is more: the scanner resumes where it stopped. */
enum frame_status frame_scan(struct frame_scanner *scanner, struct frame_limits limits,
                             const char *data, size_t size);

const char *frame_status_text(enum frame_status status);

/* The start of one value. */
struct frame_head {
    msgpack_object_type type;
    unsigned size;   /* of the head, with a number's bytes */
    uint32_t length; /* a container's entries, or the bytes that follow the head */
};

/* Reads the head at `data`. Returns FRAME_COMPLETE, FRAME_PARTIAL or FRAME_MALFORMED. */
enum frame_status frame_head(const char *data, size_t size, struct frame_head *head);

#endif
