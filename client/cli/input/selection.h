/* Which columns make a point: those asked for, else the session's, else all that hold readings. */
#ifndef SHOAL_CLI_INPUT_SELECTION_H
#define SHOAL_CLI_INPUT_SELECTION_H

#include "client/cli/input/column.h"
#include "client/cli/input/options.h"

#define MAX_TIME_COLUMNS 6 /* from the year to the second */
#define MAX_TAGS (MAX_TIME_COLUMNS + 1)

/* A row is read as `n` numbers: the point's `dims`, then its weight if it has one. */
struct selection {
    size_t *columns;
    size_t n, dims;
    struct names fields; /* none if the input has no names */

    size_t tags[MAX_TAGS]; /* the columns of the time, then that of --by */
    size_t n_tags, n_times;
};

/* Says on stderr what it left out unasked. */
void selection_init(struct selection *selection, const struct columns *columns,
                    const struct input_options *options);
void selection_fini(struct selection *selection);

#endif
