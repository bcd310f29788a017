/* The commands that need no file. Each returns the exit status. */
#ifndef SHOAL_CLI_CALLS_H
#define SHOAL_CLI_CALLS_H

#include "client/cli/commands.h"

/* Passes the operands and options on, and shows the reply. */
int run_plainly(const struct command *command, const struct arguments *arguments);

int run_create(const struct arguments *arguments);
int run_centers(const struct arguments *arguments);
int run_labels(const struct arguments *arguments);
int run_merge(const struct arguments *arguments);
int run_auth(const struct arguments *arguments);
int run_cancel(const struct arguments *arguments);

/* Solves and shows a model, and adds to `options` what it needs. */
void show_centers(struct shoal_client *client, const char *session,
                  const struct arguments *arguments, struct server_options *options);

#endif
