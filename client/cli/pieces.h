/* A batch cut into one piece for each group of its rows. */
#ifndef SHOAL_CLI_PIECES_H
#define SHOAL_CLI_PIECES_H

#include "client/cli/input/input.h"

/* Some rows of a batch. */
struct piece {
    uint32_t group;       /* or NO_GROUP */
    const uint32_t *rows; /* rising; NULL for all */
    size_t n_rows;
};

static inline size_t piece_row(struct piece piece, size_t i)
{
    return piece.rows ? piece.rows[i] : i;
}

struct pieces {
    struct piece *items; /* by group, so the rows without one come last */
    size_t n;
    uint32_t *rows;
};

/* Without groups, the whole batch is the one piece of group 0. */
void pieces_init(struct pieces *pieces, const struct tags *tags, size_t n_rows);
void pieces_fini(struct pieces *pieces);

/* The piece as a batch of its own, which lasts until `room` is used again. */
struct shoal_batch piece_gather(struct piece piece, const struct shoal_batch *whole,
                                struct pack *room);

#endif
