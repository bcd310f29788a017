/* Numbers as people write them. */
#ifndef SHOAL_CLI_INPUT_NUMBER_H
#define SHOAL_CLI_INPUT_NUMBER_H

#include "proto/decimal.h"
#include "proto/text.h"

struct number_style {
    char decimal; /* '.' or ',' */
    bool grouped; /* the other of the two may stand between thousands */
};

/* Reads all of `text` as people write numbers: also with marks or spaces between thousands, and
 * with a typographic minus, a trailing minus or an accountant's brackets. */
bool number_parse(struct text text, struct number_style style, double *out);

#endif
