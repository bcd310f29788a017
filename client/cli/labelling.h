/* The labels of one batch, in the order of the input's rows and columns, whichever sessions they
 * came from. */
#ifndef SHOAL_CLI_LABELLING_H
#define SHOAL_CLI_LABELLING_H

#include "client/cli/memory.h"
#include "client/cli/pieces.h"

/* What is wanted for each row, beside its label, distance and score. */
struct details {
    size_t top;
    size_t n_shares;           /* the input's dimensions, or 0 */
    struct shoal_names fields; /* none if the input has no names */
};

/* What no session gave is -1, NaN or NULL. */
struct labelling {
    struct details details;
    size_t n_rows;
    int64_t *labels, *top_labels;
    double *distances, *scores, *top_distances, *shares;
    const char **names; /* of the rows' clusters; NULL if no session has any */
    struct pool pool;
};

void labelling_init(struct labelling *labelling, struct details details, size_t n_rows);
void labelling_fini(struct labelling *labelling);

void labelling_fill(struct labelling *labelling, struct piece piece,
                    const struct shoal_outcome *outcome);

#endif
