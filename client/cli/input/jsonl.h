/* JSON Lines as a table. A nested value's column is named by its path, such as "gps.lat" or
 * "accel.1"; lines that are lists have columns without names. */
#ifndef SHOAL_CLI_INPUT_JSONL_H
#define SHOAL_CLI_INPUT_JSONL_H

#include "client/cli/input/sheet.h"

bool jsonl_starts(struct text line);

/* Adds a column for each path in the sample, in the order first seen. */
void jsonl_find_columns(struct sheet *sheet, struct sample sample);

enum sheet_split jsonl_split(struct sheet *sheet, struct text record);

#endif
