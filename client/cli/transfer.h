/* `export` and `import`. A file holds the parts in order, each as one MessagePack bin. */
#ifndef SHOAL_CLI_TRANSFER_H
#define SHOAL_CLI_TRANSFER_H

#include "client/cli/arguments.h"

int run_export(const struct arguments *arguments);
int run_import(const struct arguments *arguments);

#endif
