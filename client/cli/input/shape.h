/* What most rows of delimited text look like. */
#ifndef SHOAL_CLI_INPUT_SHAPE_H
#define SHOAL_CLI_INPUT_SHAPE_H

#include "client/cli/input/sheet.h"

struct shape {
    char separator;
    size_t width;          /* the commonest among rows with a number; 0 if there are none */
    enum cell_kind *kinds; /* by column: the commonest but for gaps, unless all are */
    bool has_fractions;
    bool starts_with_counter;
};

/* A `separator` of 0 is worked out too. The caller frees `kinds`. */
struct shape shape_find(struct sample sample, char separator);

#endif
