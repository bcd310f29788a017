/* The CLI's calls to the daemon. A call that fails ends the program with a message. */
#ifndef SHOAL_CLI_SERVER_H
#define SHOAL_CLI_SERVER_H

#include "client/cli/arguments.h"
#include "client/cli/output/views.h"

/* An address among the `wishes` wins over the command line's, and a timeout yields to it. */
struct shoal_client *server_connect(const struct arguments *arguments,
                                    struct shoal_settings wishes);
void server_disconnect(struct shoal_client *client);

/* Explains `code`, from the client's last call about `session`, which may be NULL. */
_Noreturn void server_fail(struct shoal_client *client, int code, const char *session);

/* Calls `method` with `operands`, the first of which names a session, and then `options`. */
struct shoal_value server_call(struct shoal_client *client, const char *method,
                               const char *const *operands, size_t n_operands,
                               const struct server_options *options);

/* Prints a reply as JSON if the command line asks for that, and otherwise with `show`. */
void server_show(const struct arguments *arguments, const struct shoal_value *reply, view *show);

#endif
