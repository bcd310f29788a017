#include "proto/address.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int address_resolve(const char *address, struct addrinfo **out, struct error *error)
{
    char host[256];
    char port[6];
    int end = 0;
    if (sscanf(address, "[%255[^]]]:%5[0-9]%n", host, port, &end) != 2)
        (void)sscanf(address, "%255[^:]:%5[0-9]%n", host, port, &end);
    if (end == 0 || address[end] != '\0' || strtol(port, NULL, 10) > 65535)
        return error_set(error, SHOAL_EINVALID, "\"%s\" is not HOST:PORT, such as " ADDRESS_DEFAULT,
                         address);

    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int status = getaddrinfo(host, port, &hints, out);
    if (status != 0)
        return error_set(error, SHOAL_ECONNECTION, "cannot resolve \"%s\": %s", host,
                         gai_strerror(status));
    return 0;
}
