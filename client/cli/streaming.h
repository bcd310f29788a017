/* The commands that read a file. Each returns the exit status. */
#ifndef SHOAL_CLI_STREAMING_H
#define SHOAL_CLI_STREAMING_H

#include "client/cli/arguments.h"

int run_add(const struct arguments *arguments);
int run_assign(const struct arguments *arguments);
int run_cluster(const struct arguments *arguments);

#endif
