/* Who may do what. A token file has one `ROLE TOKEN [SESSION]` a line, where SESSION may be a
 * prefix and '*', and TOKEN may be `cert:` and the common name of a client certificate. */
#ifndef SHOAL_COMMANDS_ACCESS_H
#define SHOAL_COMMANDS_ACCESS_H

#include <stdint.h>

#include "proto/error.h"
#include "proto/text.h"

/* Each includes those before it. */
enum role {
    ROLE_NONE,
    ROLE_READ,
    ROLE_WRITE,
    ROLE_ADMIN,
};

const char *role_name(enum role role);

/* Never changes; threads share it by reference. */
struct tokens;

/* Errors name the file and line, and never what the line holds. */
int tokens_load(const char *path, struct tokens **out, struct error *error);
/* Both accept NULL. */
struct tokens *tokens_retain(struct tokens *tokens);
void tokens_release(struct tokens *tokens);

/* What a caller has shown, as a keyed hash. Zeroed, it has shown nothing. */
struct identity {
    uint8_t digest[32];
};

struct identity identity_of_token(struct text token);
struct identity identity_of_certificate(struct text common_name);

/* An identity, and the tokens that it is judged by. With no tokens, everyone may do everything. */
struct access {
    struct tokens *tokens;
    struct identity identity;
};

/* The highest role on any session. */
enum role access_role(const struct access *access);
/* The role on the session of that name. */
enum role access_role_on(const struct access *access, struct text name);
/* The role on all sessions whose names start with `prefix`, which may be empty. */
enum role access_role_under(const struct access *access, struct text prefix);

/* `held` is the caller's role on `what`. Errors: SHOAL_EUNAUTHORIZED, SHOAL_EFORBIDDEN. */
int access_require(const struct access *access, enum role held, enum role needed, struct text what,
                   struct error *error);

#endif
