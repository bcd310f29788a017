/* Puts bytes through a `struct inbound` as a connection does. */
#ifndef SHOAL_TESTS_RECEPTION_H
#define SHOAL_TESTS_RECEPTION_H

#include "net/inbound.h"

struct reception {
    size_t first_read, later_reads; /* the most bytes that arrive at once */
    /* `owned` says that the frame came with a buffer of its own. */
    void (*on_frame)(struct reception *reception, struct text frame, bool owned);
    size_t frames, bytes; /* handed out */
};

/* Requires that the frames are the stream's bytes, in order. Returns why there is no further one:
 * FRAME_PARTIAL at the end of a sound stream. */
enum frame_status receive(struct reception *reception, struct text stream);

#endif
