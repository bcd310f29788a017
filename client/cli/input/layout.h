/* Finds the table in delimited text: its separator, its header and its first row. */
#ifndef SHOAL_CLI_INPUT_LAYOUT_H
#define SHOAL_CLI_INPUT_LAYOUT_H

#include "client/cli/input/sheet.h"

/* Adds no column if the sample has no row of numbers. */
void layout_find_columns(struct sheet *sheet, struct sample sample);

#endif
