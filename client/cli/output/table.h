/* Aligned tables on stdout, built a column at a time. All text is made safe for a terminal. */
#ifndef SHOAL_CLI_OUTPUT_TABLE_H
#define SHOAL_CLI_OUTPUT_TABLE_H

#include "client/cli/names.h"

/* Starts zeroed. */
struct table {
    struct table_column *columns;
    size_t n_columns;
};

/* Starts a column of text, or adds a cell to the latest one. */
void table_add_column(struct table *table, const char *heading);
void table_add_cell(struct table *table, const char *text);
void table_align_right(struct table *table);

/* Adds a whole column, with enough digits to tell its values apart. NaN shows as "-". */
void table_add_numbers(struct table *table, const char *heading, const double *numbers, size_t n);

/* Prints and empties the table. One that is too wide for the terminal is turned on its side, if
 * that makes it narrower. */
void table_print(struct table *table);

#endif
