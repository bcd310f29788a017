/* Writes the input back to stdout, in its own format, with each row's label, distance and score.
 * For .npy, only those three are written, as CSV. */
#ifndef SHOAL_CLI_OUTPUT_ANNOTATE_H
#define SHOAL_CLI_OUTPUT_ANNOTATE_H

#include "client/cli/input/input.h"

struct annotator {
    struct sheet *sheet; /* NULL for .npy */
    char separator, decimal;
    const char *prefix; /* of the new names, if the input has one of them already */
    bool has_begun;
    struct cells cells;
    struct pack text;
};

void annotator_init(struct annotator *annotator, struct input *input);
void annotator_fini(struct annotator *annotator);

void annotator_write(struct annotator *annotator, const struct origin *origin,
                     const struct shoal_outcome *outcome);

#endif
