#ifndef SHOAL_PROTO_ADDRESS_H
#define SHOAL_PROTO_ADDRESS_H

#include <netdb.h>

#include "proto/error.h"

#define ADDRESS_DEFAULT "127.0.0.1:7465"

#define ADDRESS_TLS_SCHEME "tls://"

struct address_parts {
    char host[256], port[6];
};

/* Takes "HOST:PORT" or "[IPV6]:PORT" apart. Errors: SHOAL_EINVALID. */
int address_split(const char *address, struct address_parts *out, struct error *error);

/* A client's address may start with ADDRESS_TLS_SCHEME. Returns the rest. */
const char *address_without_scheme(const char *address);

/* Resolves such an address for TCP. The caller frees *out with freeaddrinfo.
 * Errors: SHOAL_EINVALID for the syntax, SHOAL_ECONNECTION for an unknown host. */
int address_resolve(const char *address, struct addrinfo **out, struct error *error);

#endif
