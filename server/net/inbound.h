/* Cuts a connection's bytes into frames.
 *
 * Small frames are read into one buffer that all connections share, so an idle connection holds no
 * memory. A large frame is read into a buffer of its own, which goes to the worker uncopied. */
#ifndef SHOAL_NET_INBOUND_H
#define SHOAL_NET_INBOUND_H

#include "proto/frame.h"
#include "proto/text.h"

#define INBOUND_SHARED_BYTES (128U << 10)

/* Starts zeroed. */
struct inbound {
    char *data;
    size_t start, end, capacity; /* the bytes from start to end are not handed out yet */
    bool shared;
    struct frame_scanner scanner;
};

void inbound_fini(struct inbound *inbound);

/* Where to read to, and how much; NULL if memory runs out. Add what was read to `end`. */
char *inbound_space(struct inbound *inbound, char *shared, size_t *size);

/* On FRAME_COMPLETE, *frame lasts until the next call, unless *buffer is not NULL: then the frame
 * lies in that allocation, which is now the caller's. */
enum frame_status inbound_next(struct inbound *inbound, struct frame_limits limits,
                               struct text *frame, char **buffer);

/* Lets go of the shared buffer. False if memory runs out. */
bool inbound_put_aside(struct inbound *inbound);

#endif
