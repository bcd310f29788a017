#include "proto/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int address_split(const char *address, struct address_parts *out, struct error *error)
{
    int end = 0;
    if (sscanf(address, "[%255[^]]]:%5[0-9]%n", out->host, out->port, &end) != 2)
        (void)sscanf(address, "%255[^:]:%5[0-9]%n", out->host, out->port, &end);
    if (end == 0 || address[end] != '\0' || strtol(out->port, NULL, 10) > 65535)
        return error_set(error, SHOAL_EINVALID, "\"%s\" is not HOST:PORT, such as " ADDRESS_DEFAULT,
                         address);
    return 0;
}

const char *address_without_scheme(const char *address)
{
    size_t size = strlen(ADDRESS_TLS_SCHEME);
    return strncmp(address, ADDRESS_TLS_SCHEME, size) == 0 ? address + size : address;
}

int address_resolve(const char *address, struct addrinfo **out, struct error *error)
{
    struct address_parts parts;
    if (address_split(address, &parts, error) < 0)
        return error->code;
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(parts.host, parts.port, &hints, out);
    if (status != 0)
        return error_set(error, SHOAL_ECONNECTION, "cannot resolve \"%s\": %s", parts.host,
                         gai_strerror(status));
    return 0;
}
