/* One connection: bytes out, frames in. Nothing else in the library touches a socket. */
#ifndef SHOAL_CLIENT_LINK_H
#define SHOAL_CLIENT_LINK_H

#include "client/lib/secure.h"
#include "proto/frame.h"
#include "proto/message.h"

/* Where a server is, and what it takes to be let in. All but the address may be NULL. */
struct endpoint {
    char *address, *token, *ca_file;
};

/* Starts zeroed. */
struct link {
    bool is_open;
    int socket;
    struct secure secure; /* has a session under TLS */
    struct pack input;
    size_t taken; /* bytes of `input` already handed out as frames */
    struct frame_scanner scanner;
};

/* Connects, verifies the server and shows the token. Errors: SHOAL_ECONNECTION, which alone is
 * worth a retry; SHOAL_EINVALID, SHOAL_EUNAUTHORIZED, SHOAL_EPROTOCOL, SHOAL_ENOMEM. */
int link_open(struct link *link, const struct endpoint *endpoint, int64_t deadline_ms,
              struct error *error);
void link_close(struct link *link);

/* Sleeps until there is input, or room for output if that is wanted, or the deadline, or until the
 * eventfd `alarm` rings. The link may be closed. */
void link_wait(const struct link *link, bool for_output, int alarm, int64_t deadline_ms);

/* These move what they can without blocking, and fail with SHOAL_ECONNECTION once it is lost. */
int link_write(struct link *link, struct text bytes, size_t *written, struct error *error);
int link_read(struct link *link, struct error *error);

/* Takes the next frame read, which lasts until the next link_read. FRAME_PARTIAL if none. */
enum frame_status link_take(struct link *link, struct text *frame);

/* The error in the notification that a server sends before it hangs up; 0 for any other message. */
int link_read_refusal(const struct message *message, struct error *error);

#endif
