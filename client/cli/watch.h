#ifndef SHOAL_CLI_WATCH_H
#define SHOAL_CLI_WATCH_H

#include "client/cli/arguments.h"

/* Prints events, one a line, until Ctrl-C or --limit. */
int run_watch(const struct arguments *arguments);

#endif
