/* Values as text that is safe for a terminal. The caller frees it. */
#ifndef SHOAL_CLI_OUTPUT_PLAIN_H
#define SHOAL_CLI_OUTPUT_PLAIN_H

#include "client/cli/values.h"

char *in_words(const struct shoal_value *value);
/* In the local zone. */
char *time_in_words(double unix_seconds);

#endif
