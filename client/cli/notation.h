/* The values of options as people type them, turned into the protocol's. */
#ifndef SHOAL_CLI_NOTATION_H
#define SHOAL_CLI_NOTATION_H

#include "client/cli/memory.h"
#include "client/cli/names.h"
#include "client/cli/options.h"

/* An option that takes a list adds its items to `list`, and yields all that are there. The value
 * borrows from `text`, `list` and `pool`. Exits on wrong usage. */
struct shoal_value notation_parse(const struct option_row *option, const char *text,
                                  struct names *list, struct pool *pool);

#endif
