/* Splits a record of CSV, or of its relatives with other separators. */
#ifndef SHOAL_CLI_INPUT_DELIMITED_H
#define SHOAL_CLI_INPUT_DELIMITED_H

#include "client/cli/input/cell.h"

/* The separator ' ' stands for any run of spaces. Cells are unquoted and trimmed. */
void delimited_split(struct text record, char separator, struct cells *out);

#endif
