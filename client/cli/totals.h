/* What became of all the rows of one input. */
#ifndef SHOAL_CLI_TOTALS_H
#define SHOAL_CLI_TOTALS_H

#include "client/cli/input/input.h"
#include "client/cli/memory.h"
#include "proto/limits.h"

/* The first rejected rows of a batch, in order. Starts zeroed. */
struct rejects {
    struct {
        size_t row;
        char *reason;
    } items[LIMIT_ROW_ERRORS];
    size_t n;
};

void rejects_add(struct rejects *rejects, size_t row, const char *reason);

/* Starts zeroed. */
struct totals {
    uint64_t rows, rejected;
    uint64_t rejected_rows[LIMIT_ROW_ERRORS]; /* the first, counted from 0 */
    struct names reasons;                     /* for those */

    uint64_t first_row, count, revision;
    bool full;
    uint64_t dims; /* these two if the input created the session */
    struct names fields;
    struct shoal_value names; /* of the clusters, as a map by id */
    struct pool pool;
};

void totals_add_outcome(struct totals *totals, size_t n_rows, const struct shoal_outcome *outcome);
/* Empties `rejects`, and names the first few skipped rows on stderr. */
void totals_add_rejects(struct totals *totals, const struct origin *origin,
                        struct rejects *rejects);

/* Says on stderr how many rows were skipped, and which columns cost many of them. */
void totals_tell_skipped(const struct totals *totals, const struct input *input);

void totals_fini(struct totals *totals);

#endif
