/* The server's side of TLS 1.2 and later, over buffers: the caller moves the bytes.
 * For the loop's thread. */
#ifndef SHOAL_NET_TLS_H
#define SHOAL_NET_TLS_H

#include <gnutls/gnutls.h>

#include "commands/access.h"
#include "proto/pack.h"

/* GnuTLS collects up to 16 MB of a handshake message before it looks at it, also after the first
 * handshake. So whoever feeds it stops once this much has come without any plain text. */
#define TLS_MAX_BARREN_BYTES (64U << 10)

/* The certificate, its key, and the authority for client certificates. Shared by reference, so
 * that a reload leaves open connections alone. */
struct credentials;

/* `authority` may be NULL. Errors: SHOAL_ESTORAGE. */
int credentials_load(const char *certificate, const char *key, const char *authority,
                     struct credentials **out, struct error *error);
/* Both accept NULL. */
struct credentials *credentials_retain(struct credentials *credentials);
void credentials_release(struct credentials *credentials);

/* Sets up a session before its handshake. The credentials must outlast it. False on failure. */
bool credentials_apply(const struct credentials *credentials, gnutls_session_t session);

/* That of the client's certificate, which the handshake has verified; zeroed if it sent none. */
struct identity tls_client_identity(gnutls_session_t session);

struct tls {
    gnutls_session_t session;
    struct credentials *credentials;
    bool established;
    size_t barren_bytes;
    struct text input;  /* set by the caller: bytes from the client, which tls_read uses up */
    struct pack output; /* bytes for the client, for the caller to take */
};

/* NULL if memory runs out. */
struct tls *tls_new(struct credentials *credentials);
/* Accepts NULL. */
void tls_free(struct tls *tls);

#define TLS_CLOSED 1

/* Decrypts up to *size bytes, and sets *size to how many: 0 once the input is used up.
 * Returns 0, TLS_CLOSED or SHOAL_ECONNECTION. */
int tls_read(struct tls *tls, char *out, size_t *size, struct error *error);
/* Encrypts into `output`. False on failure. */
bool tls_write(struct tls *tls, struct text bytes);

#endif
