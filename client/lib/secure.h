/* The client's side of TLS, on a socket that does not block. */
#ifndef SHOAL_CLIENT_SECURE_H
#define SHOAL_CLIENT_SECURE_H

#include <gnutls/gnutls.h>
#include <stdbool.h>
#include <sys/types.h>

#include "proto/address.h"

/* Starts zeroed. */
struct secure {
    gnutls_session_t session;
    gnutls_certificate_credentials_t credentials;
    struct address_parts server; /* whose host the certificate must name */
};

/* `ca_file` may be NULL, for the system's authorities. secure_fini is owed either way.
 * Errors: SHOAL_EINVALID, SHOAL_ENOMEM. */
int secure_init(struct secure *secure, int socket, const char *address, const char *ca_file,
                struct error *error);
void secure_fini(struct secure *secure);

/* Returns 0 when the handshake is done, or the poll event to wait for before the next call.
 * Errors: SHOAL_EUNAUTHORIZED if the server is not who it should be, SHOAL_ECONNECTION. */
int secure_shake_hands(struct secure *secure, struct error *error);

/* As send and recv. After a short send, the next must start with the bytes that were left. */
ssize_t secure_send(struct secure *secure, const char *bytes, size_t size);
ssize_t secure_recv(struct secure *secure, char *out, size_t size);

#endif
