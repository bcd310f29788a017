/* What rows say beside their points: when they were taken, and to which group they belong. */
#ifndef SHOAL_CLI_INPUT_TAGS_H
#define SHOAL_CLI_INPUT_TAGS_H

#include "client/cli/input/selection.h"
#include "client/cli/input/sheet.h"
#include "client/cli/input/timeline.h"

#define NO_GROUP UINT32_MAX

struct tags {
    const struct selection *selection;
    const struct columns *columns;
    struct timeline timeline;
    struct names keys; /* of the groups, which are numbered as first seen */
    json_t *numbers;   /* by key */

    /* By row of the latest batch; NULL unless a column holds them. */
    double *times;
    uint32_t *groups;
};

/* Borrows the selection and the columns. */
void tags_init(struct tags *tags, const struct selection *selection, const struct columns *columns,
               const struct input_options *options, size_t batch_rows);
void tags_fini(struct tags *tags);

/* Learns how the rows ahead write their dates, and fails if that takes an option. */
void tags_survey(struct tags *tags, struct sheet *sheet, struct source ahead);

/* Copies the cells of the selection's tags out of a whole row's. */
void tags_pick(const struct tags *tags, const struct cells *row, struct cell cells[MAX_TAGS]);

/* Reads those cells; NULL stands for a row that has none. What cannot be read is NaN or NO_GROUP,
 * and gives a reason, which the caller frees; else NULL. */
char *tags_read(struct tags *tags, const struct cell *cells, size_t row);

#endif
