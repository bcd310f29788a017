/* One connection: bytes out, frames in. Nothing else in the library touches a socket. */
#ifndef SHOAL_CLIENT_LINK_H
#define SHOAL_CLIENT_LINK_H

#include "proto/error.h"
#include "proto/frame.h"
#include "proto/pack.h"

/* Starts zeroed. */
struct link {
    bool is_open;
    int socket;
    struct pack input;
    size_t taken; /* bytes of `input` already handed out as frames */
    struct frame_scanner scanner;
};

/* Errors: SHOAL_EINVALID for the address's syntax, SHOAL_ECONNECTION. */
int link_open(struct link *link, const char *address, int64_t deadline_ms, struct error *error);
void link_close(struct link *link);

/* Sleeps until there is input, or room for output if that is wanted, or the deadline, or until the
 * eventfd `alarm` rings. The link may be closed. */
void link_wait(const struct link *link, bool for_output, int alarm, int64_t deadline_ms);

/* These move what they can without blocking, and fail with SHOAL_ECONNECTION once it is lost. */
int link_write(struct link *link, struct text bytes, size_t *written, struct error *error);
int link_read(struct link *link, struct error *error);

/* Takes the next frame read, which lasts until the next link_read. FRAME_PARTIAL if none. */
enum frame_status link_take(struct link *link, struct text *frame);

#endif
