/* The CLI's calls to the daemon. A call that fails ends the program with a message. */
#ifndef SHOAL_CLI_SERVER_H
#define SHOAL_CLI_SERVER_H

#include "client/cli/arguments.h"
#include "client/cli/output/views.h"

/* `address` overrides the command line's, unless NULL. */
struct shoal_client *server_connect(const struct arguments *arguments, const char *address,
                                    uint32_t window_batches);

/* Explains `code`, from the client's last call about `session`, which may be NULL. */
_Noreturn void server_fail(struct shoal_client *client, int code, const char *session);

/* Calls `method` with `operands`, the first of which names a session, and then `options` if that
 * map has any. */
struct shoal_value server_call(struct shoal_client *client, const char *method,
                               const char *const *operands, size_t n_operands,
                               struct shoal_value options);

/* Prints a reply as JSON if the command line asks for that, and otherwise with `show`. */
void server_show(const struct arguments *arguments, const struct shoal_value *reply, view *show);

#endif
