/* The table of commands. One that only passes its operands and options on needs no code. */
#ifndef SHOAL_CLI_COMMANDS_H
#define SHOAL_CLI_COMMANDS_H

#include "client/cli/arguments.h"
#include "client/cli/output/views.h"

#define COMMAND_MAX_OPERANDS 2

struct command {
    const char *name;
    const char *operands[COMMAND_MAX_OPERANDS + 1]; /* the last may be [OPTIONAL] or MANY... */
    const char *summary;
    const char *details;
    const char *examples;
    option_set options; /* besides the global ones */

    /* Either shows the reply of the protocol's method of this name, or does the work and returns
     * the exit status. */
    view *show;
    bool reports_progress;
    int (*run)(const struct arguments *arguments);
};

/* Ends with a row that has no name. */
extern const struct command command_table[];

/* These exit on wrong usage. */
const struct command *command_find(const char *name);
void command_check(const struct command *command, const struct arguments *arguments);

#endif
