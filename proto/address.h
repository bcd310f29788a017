#ifndef SHOAL_PROTO_ADDRESS_H
#define SHOAL_PROTO_ADDRESS_H

#include <netdb.h>

#include "proto/error.h"

#define ADDRESS_DEFAULT "127.0.0.1:7465"

/* Resolves "HOST:PORT" or "[IPV6]:PORT" for TCP. The caller frees *out with freeaddrinfo.
 * Errors: SHOAL_EINVALID for the syntax, SHOAL_ECONNECTION for an unknown host. */
int address_resolve(const char *address, struct addrinfo **out, struct error *error);

#endif
