/* A text file as a table: delimited text, or JSON Lines with a column for each key. Its layout is
 * worked out once, from a sample of its first records. */
#ifndef SHOAL_CLI_INPUT_SHEET_H
#define SHOAL_CLI_INPUT_SHEET_H

#include <jansson.h>

#include "client/cli/input/column.h"
#include "client/cli/input/options.h"
#include "client/cli/input/source.h"

#define SHEET_MAX_MARKS 16

/* Records that are not blank, borrowed from the source's buffer. */
struct sample {
    const struct record *records;
    size_t n;
};

static inline struct sample sample_from_line(struct sample sample, uint64_t line)
{
    while (sample.n > 0 && sample.records->line < line)
        sample = (struct sample){sample.records + 1, sample.n - 1};
    return sample;
}

struct sheet {
    const struct input_options *options;
    const char *name; /* for messages */
    struct columns columns;
    uint64_t first_line; /* of the rows */

    char separator;    /* 0 for JSON Lines */
    size_t min_cells;  /* in a row: any further columns are empty */
    bool skips_totals; /* a row that starts with "Total" is not data */
    json_t *keys;      /* of JSON Lines: each column's number by its path */

    double marks[SHEET_MAX_MARKS]; /* numbers that may stand for a missing value */
    size_t n_marks;
    double highest_mark;

    struct cells cells; /* of the latest record split */
    char fault[200];    /* why that one is no row */
};

/* Leaves the source at the first row. `options` must outlast the sheet. */
void sheet_init(struct sheet *sheet, struct source *source, const struct input_options *options);
void sheet_fini(struct sheet *sheet);

enum sheet_split {
    SHEET_ROW,   /* `cells` has one for each column */
    SHEET_BLANK, /* or a comment */
    SHEET_FAULT,
};

enum sheet_split sheet_split(struct sheet *sheet, struct text record);

/* Whether a record starts with a word such as "Total". */
bool sheet_is_totals(struct text record);
/* Whether a number, such as -9999, stands for a missing value in this column. */
bool sheet_is_mark(const struct sheet *sheet, const struct column *column, double value);

/* Appends text from the file to `out`, as UTF-8 if --encoding says how. */
void sheet_decode(const struct sheet *sheet, struct text text, struct pack *out);

#endif
