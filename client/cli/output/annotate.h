/* Writes the input back to stdout, in its own format, with each row's label, distance and score.
 * For .npy, only the new columns are written, as CSV. */
#ifndef SHOAL_CLI_OUTPUT_ANNOTATE_H
#define SHOAL_CLI_OUTPUT_ANNOTATE_H

#include "client/cli/labelling.h"

struct annotator {
    struct sheet *sheet; /* NULL for .npy */
    char separator, decimal;
    struct names headings; /* of the new columns; for JSON Lines, as quoted keys */
    bool has_names;        /* of clusters */
    size_t n_written;      /* of the new cells of the row at hand */
    bool is_object;        /* that row */
    struct cells cells;
    struct pack text;
};

void annotator_init(struct annotator *annotator, struct input *input);
void annotator_fini(struct annotator *annotator);

void annotator_write(struct annotator *annotator, const struct origin *origin,
                     const struct labelling *labelling);

#endif
