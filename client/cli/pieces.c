#include "client/cli/pieces.h"

#include <sys/param.h>

#include "client/cli/memory.h"

/* A counting sort, which keeps each group's rows in order. */
static void sort_rows(struct pieces *pieces, const struct tags *tags, size_t n_rows)
{
    size_t n_groups = tags->keys.n;
    size_t *places = allocate_zeroed(n_groups + 1, sizeof *places);
    for (size_t row = 0; row < n_rows; row++)
        places[MIN(tags->groups[row], n_groups)]++;
    for (size_t group = 0, start = 0; group <= n_groups; group++) {
        size_t size = places[group];
        if (size)
            pieces->items[pieces->n++] = (struct piece){
                group < n_groups ? (uint32_t)group : NO_GROUP, pieces->rows + start, size};
        places[group] = start;
        start += size;
    }
    for (size_t row = 0; row < n_rows; row++)
        pieces->rows[places[MIN(tags->groups[row], n_groups)]++] = (uint32_t)row;
    free(places);
}

void pieces_init(struct pieces *pieces, const struct tags *tags, size_t n_rows)
{
    *pieces = (struct pieces){
        .items = allocate_zeroed(MIN(tags->keys.n + 1, n_rows), sizeof *pieces->items)};
    if (!tags->groups) {
        pieces->items[pieces->n++] = (struct piece){.n_rows = n_rows};
        return;
    }
    pieces->rows = allocate_zeroed(n_rows, sizeof *pieces->rows);
    sort_rows(pieces, tags, n_rows);
}

void pieces_fini(struct pieces *pieces)
{
    free(pieces->items);
    free(pieces->rows);
}

/* Copies the piece's items to `*to`, and moves that on. */
static const void *gather(struct piece piece, const void *items, size_t size, char **to)
{
    const char *start = items ? *to : NULL;
    for (size_t i = 0; items && i < piece.n_rows; i++)
        *to = mempcpy(*to, (const char *)items + piece.rows[i] * size, size);
    return start;
}

struct shoal_batch piece_gather(struct piece piece, const struct shoal_batch *whole,
                                struct pack *room)
{
    struct shoal_batch batch = *whole;
    if (!piece.rows)
        return batch;
    size_t point_size = batch.dims * (batch.type == SHOAL_F32 ? sizeof(float) : sizeof(double));
    room->size = 0;
    char *to = must(pack_extend(room, piece.n_rows * (point_size + 2 * sizeof(double))));
    batch.n_points = piece.n_rows;
    batch.weights = gather(piece, whole->weights, sizeof(double), &to);
    batch.times = gather(piece, whole->times, sizeof(double), &to);
    batch.points = gather(piece, whole->points, point_size, &to);
    return batch;
}
