#include "client/cli/labelling.h"

#include <math.h>
#include <sys/param.h>

static int64_t *no_labels(struct pool *pool, size_t n)
{
    return memset(pool_allocate(pool, n, sizeof(int64_t)), -1, n * sizeof(int64_t));
}

static double *no_numbers(struct pool *pool, size_t n)
{
    double *numbers = pool_allocate(pool, n, sizeof *numbers);
    for (size_t i = 0; i < n; i++)
        numbers[i] = NAN;
    return numbers;
}

void labelling_init(struct labelling *labelling, struct details details, size_t n_rows)
{
    *labelling = (struct labelling){.details = details, .n_rows = n_rows};
    struct pool *pool = &labelling->pool;
    labelling->labels = no_labels(pool, n_rows);
    labelling->distances = no_numbers(pool, n_rows);
    labelling->scores = no_numbers(pool, n_rows);
    labelling->top_labels = no_labels(pool, n_rows * details.top);
    labelling->top_distances = no_numbers(pool, n_rows * details.top);
    labelling->shares = no_numbers(pool, n_rows * details.n_shares);
}

void labelling_fini(struct labelling *labelling)
{
    pool_fini(&labelling->pool);
}

static void fill_names(struct labelling *labelling, struct piece piece,
                       const struct shoal_outcome *outcome)
{
    struct pool *pool = &labelling->pool;
    for (size_t i = 0; i < outcome->names.n; i++) {
        const struct shoal_cluster_name *cluster = &outcome->names.items[i];
        const char *name = pool_keep(pool, strdup(cluster->name));
        if (!labelling->names)
            labelling->names = pool_allocate(pool, labelling->n_rows, sizeof *labelling->names);
        for (size_t row = 0; row < piece.n_rows; row++)
            if (outcome->labels[row] == cluster->id)
                labelling->names[piece_row(piece, row)] = name;
    }
}

/* Where the input has the session's dimension `dim`. */
static size_t column_of(struct details details, struct shoal_names session, size_t dim)
{
    if (details.fields.n == 0 || dim >= session.n)
        return dim;
    for (size_t i = 0; i < details.fields.n; i++) {
        size_t column = (dim + i) % details.fields.n;
        if (strcmp(details.fields.items[column], session.items[dim]) == 0)
            return column;
    }
    return dim;
}

static void fill_shares(struct labelling *labelling, struct piece piece,
                        const struct shoal_outcome *outcome)
{
    size_t width = labelling->details.n_shares;
    for (size_t dim = 0; outcome->shares && dim < outcome->dims; dim++) {
        size_t column = column_of(labelling->details, outcome->fields, dim);
        for (size_t row = 0; column < width && row < piece.n_rows; row++)
            labelling->shares[piece_row(piece, row) * width + column] =
                outcome->shares[row * outcome->dims + dim];
    }
}

void labelling_fill(struct labelling *labelling, struct piece piece,
                    const struct shoal_outcome *outcome)
{
    size_t top = labelling->details.top;
    for (size_t from = 0; from < piece.n_rows; from++) {
        size_t to = piece_row(piece, from);
        labelling->labels[to] = outcome->labels[from];
        labelling->distances[to] = outcome->distances[from];
        labelling->scores[to] = outcome->scores[from];
        for (size_t i = 0; i < MIN(top, outcome->top); i++) {
            labelling->top_labels[to * top + i] = outcome->top_labels[from * outcome->top + i];
            labelling->top_distances[to * top + i] =
                outcome->top_distances[from * outcome->top + i];
        }
    }
    fill_names(labelling, piece, outcome);
    fill_shares(labelling, piece, outcome);
}
