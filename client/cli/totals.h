/* What became of all the rows of one input. */
#ifndef SHOAL_CLI_TOTALS_H
#define SHOAL_CLI_TOTALS_H

#include "client/cli/input/input.h"
#include "proto/limits.h"

/* Starts zeroed. */
struct totals {
    uint64_t rows, rejected;
    uint64_t rejected_rows[LIMIT_ROW_ERRORS]; /* the first, counted from 0 */
    struct names reasons;                     /* for those */

    uint64_t first_row, count, revision;
    bool full;
    uint64_t dims; /* these two if the input created the session */
    struct names fields;
};

/* Also names the first few skipped rows on stderr. */
void totals_add(struct totals *totals, const struct origin *origin,
                const struct shoal_outcome *outcome);

/* Says on stderr how many rows were skipped, and which columns cost many of them. */
void totals_tell_skipped(const struct totals *totals, const struct input *input);

void totals_fini(struct totals *totals);

#endif
