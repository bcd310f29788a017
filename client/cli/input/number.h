/* Decimal text to the nearest double, whatever the locale. */
#ifndef SHOAL_CLI_INPUT_NUMBER_H
#define SHOAL_CLI_INPUT_NUMBER_H

#include "proto/text.h"

struct number_style {
    char decimal; /* '.' or ',' */
    bool grouped; /* the other of the two may stand between thousands */
};

/* Reads a plain number, such as -12.5e3, and returns its end; NULL if there is none. It stops at
 * the first byte that cannot belong, which must come before `limit` or be the one at it. */
const char *number_scan(const char *at, const char *limit, char decimal, double *out);

/* Reads all of `text` as people write numbers: also with marks or spaces between thousands, and
 * with a typographic minus, a trailing minus or an accountant's brackets. */
bool number_parse(struct text text, struct number_style style, double *out);

#endif
