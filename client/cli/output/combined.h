/* The replies to many batches, printed as the one JSON reply that a single batch would get. */
#ifndef SHOAL_CLI_OUTPUT_COMBINED_H
#define SHOAL_CLI_OUTPUT_COMBINED_H

#include <stdio.h>

#include "client/cli/labelling.h"
#include "client/cli/totals.h"

#define N_SPOOLS 6

/* Labels and the like wait in temporary files, so that memory stays constant. Starts
 * zeroed. */
struct combined {
    FILE *spools[N_SPOOLS];
    struct details details;
};

void combined_keep(struct combined *combined, const struct labelling *labelling);

/* Prints the reply, with the fields of `add` if `is_add`, and closes the files. For many
 * sessions, their number takes the place of what holds for only one. */
void combined_print(struct combined *combined, const struct totals *totals, bool is_add,
                    size_t n_sessions);

#endif
