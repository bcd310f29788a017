/* One row of a text file, split into cells, and what a cell looks like. */
#ifndef SHOAL_CLI_INPUT_CELL_H
#define SHOAL_CLI_INPUT_CELL_H

#include "client/cli/input/number.h"
#include "proto/pack.h"

/* Text, or a number that JSON has typed as one. Zeroed, it is empty. */
struct cell {
    struct text text;
    bool is_number;
    double number;
};

/* Starts zeroed. */
struct cells {
    struct cell *items;
    size_t n, capacity;
    struct pack storage; /* for text that is not in the record as it stands */
};

enum cell_kind {
    CELL_GAP, /* empty, or a word for missing, such as NA */
    CELL_NUMBER,
    CELL_DATE, /* or a time of day */
    CELL_TEXT,
    N_CELL_KINDS,
};

/* Empties it, leaving room to keep `size` bytes of text. */
void cells_reset(struct cells *cells, size_t size);
void cells_add(struct cells *cells, struct cell cell);
/* A cell with its own copy of `text`, which must fit the room left. */
struct cell cells_keep(struct cells *cells, struct text text);
/* How many there are, up to the last that is not empty. */
size_t cells_filled(const struct cells *cells);
void cells_fini(struct cells *cells);

struct text trim_spaces(struct text text);

bool cell_number(const struct cell *cell, struct number_style style, double *out);
/* A number in either style is a CELL_NUMBER. */
enum cell_kind cell_kind(const struct cell *cell);

#endif
