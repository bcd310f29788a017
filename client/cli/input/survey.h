/* Learns from a sample what each column of a sheet holds, and how it writes its numbers. */
#ifndef SHOAL_CLI_INPUT_SURVEY_H
#define SHOAL_CLI_INPUT_SURVEY_H

#include "client/cli/input/selection.h"
#include "client/cli/input/sheet.h"

void survey_columns(struct sheet *sheet, struct sample rows);

/* Fails if a selected column's numbers can be read in two ways. */
void survey_check(const struct sheet *sheet, const struct selection *selection);

#endif
