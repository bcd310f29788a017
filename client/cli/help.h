/* Help, drawn from the tables of commands and options. */
#ifndef SHOAL_CLI_HELP_H
#define SHOAL_CLI_HELP_H

#include <stdio.h>

#include "client/cli/commands.h"

void help_overview(FILE *file);
void help_command(const struct command *command);

#endif
