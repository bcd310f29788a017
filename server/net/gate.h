/* What stands between the network and the sessions: tokens and TLS. */
#ifndef SHOAL_NET_GATE_H
#define SHOAL_NET_GATE_H

#include "config/config.h"
#include "net/socket.h"
#include "net/tls.h"

/* Each is NULL if it is not configured. */
struct gate {
    struct tokens *tokens;
    struct credentials *credentials;
};

/* gate_fini is owed either way. Errors: SHOAL_EINVALID, SHOAL_ESTORAGE. */
int gate_load(struct gate *gate, const struct config *config, struct error *error);
void gate_fini(struct gate *gate);

/* Whether the gate is enough for a port at that address. Errors: SHOAL_EUNAUTHORIZED. */
int gate_check_address(const struct gate *gate, const struct config *config,
                       struct socket_address address, struct error *error);

/* Reads the config file, tokens and certificates again. On failure nothing changes; and no reload
 * adds or removes a protection, since open connections would not follow. */
int gate_reload(struct gate *gate, struct config *config, struct sessions *sessions,
                struct error *error);

#endif
