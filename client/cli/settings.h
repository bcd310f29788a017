/* The session options of the command line, as `create` takes them. */
#ifndef SHOAL_CLI_SETTINGS_H
#define SHOAL_CLI_SETTINGS_H

#include "client/cli/arguments.h"
#include "client/cli/input/selection.h"

struct settings {
    struct server_options options;
    struct pool pool;
};

/* Reads the file of --sites. `points` is the columns of the file to be added, or NULL. */
void settings_init(struct settings *settings, const struct arguments *arguments,
                   const struct selection *points);
void settings_fini(struct settings *settings);

#endif
