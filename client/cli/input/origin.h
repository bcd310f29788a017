/* Where the rows of one batch came from, kept until the server has answered for them. */
#ifndef SHOAL_CLI_INPUT_ORIGIN_H
#define SHOAL_CLI_INPUT_ORIGIN_H

#include "proto/pack.h"

#define ORIGIN_MAX_FAULTS 10

/* Starts zeroed. */
struct origin {
    size_t n_rows;
    uint64_t first_row; /* in the file, from 0 */
    uint64_t *lines;    /* by row; NULL unless the file is text */
    struct pack text;   /* if kept: each row's record and a NUL */
    size_t *text_ends;

    /* The first rows that could not be read. They are sent as NaN, so that they keep their place.
     */
    struct {
        size_t row;
        char *reason;
    } faults[ORIGIN_MAX_FAULTS];
    size_t n_faults;
};

void origin_fini(struct origin *origin);

struct text origin_text(const struct origin *origin, size_t row);
/* Why the row could not be read; NULL if it could, or is not among the first. */
const char *origin_fault(const struct origin *origin, size_t row);

#endif
