/* Turns the records of a sheet into the selected numbers. */
#ifndef SHOAL_CLI_INPUT_ROWS_H
#define SHOAL_CLI_INPUT_ROWS_H

#include "client/cli/input/origin.h"
#include "client/cli/input/tags.h"

struct rows {
    struct sheet *sheet;
    const struct selection *selection;
    struct tags *tags;
    struct place *places; /* by column */
};

/* Borrows the sheet and the tags. */
void rows_init(struct rows *rows, struct sheet *sheet, struct tags *tags);
void rows_fini(struct rows *rows);

/* Reads up to `max_rows` rows of selection->n numbers, or what comes before the deadline. */
void rows_read(const struct rows *rows, struct source *source, size_t max_rows, int64_t deadline_ms,
               double *out, struct origin *origin);

#endif
