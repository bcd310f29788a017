/* The replies to many batches, printed as the one JSON reply that a single batch would get. */
#ifndef SHOAL_CLI_OUTPUT_COMBINED_H
#define SHOAL_CLI_OUTPUT_COMBINED_H

#include <stdio.h>

#include "client/cli/totals.h"

/* Labels, distances and scores wait in temporary files, so that memory stays constant. Starts
 * zeroed. */
struct combined {
    FILE *labels, *distances, *scores;
};

void combined_keep(struct combined *combined, const struct shoal_outcome *outcome, size_t n_rows);

/* Prints the reply, with the fields of `add` if `is_add`, and closes the files. */
void combined_print(struct combined *combined, const struct totals *totals, bool is_add);

#endif
