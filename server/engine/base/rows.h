#ifndef SHOAL_ENGINE_ROWS_H
#define SHOAL_ENGINE_ROWS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The value is the size in bytes. */
enum scalar {
    SCALAR_F32 = 4,
    SCALAR_F64 = 8,
};

/* A borrowed row-major matrix. It often points straight into a network frame, so `values` has no
 * alignment and nothing past its end may be read. */
struct rows {
    const void *values;
    enum scalar type;
    uint32_t dims;
    size_t n;
};

static inline struct rows rows_of(const double *values, uint32_t dims, size_t n)
{
    return (struct rows){.values = values, .type = SCALAR_F64, .dims = dims, .n = n};
}

static inline size_t rows_bytes(struct rows rows)
{
    return rows.n * rows.dims * rows.type;
}

static inline struct rows rows_slice(struct rows rows, size_t first, size_t n)
{
    rows.values = (const char *)rows.values + first * rows.dims * rows.type;
    rows.n = n;
    return rows;
}

static inline double rows_at(struct rows rows, size_t row, uint32_t dim)
{
    const char *at = (const char *)rows.values + (row * rows.dims + dim) * rows.type;
    if (rows.type == SCALAR_F32) {
        float narrow;
        memcpy(&narrow, at, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, at, sizeof wide);
    return wide;
}

/* Copies one row into `point`, as doubles. */
void rows_read(struct rows rows, size_t row, double *point);

/* The largest magnitude that the engine takes, in coordinates and weights. */
#define ROWS_MAX_MAGNITUDE 1e100

/* How many leading rows hold only numbers within ROWS_MAX_MAGNITUDE. Its time is proportional to
 * its result, so it can be called again after each bad row. */
size_t rows_count_valid(struct rows rows);

/* Whether all could be means of valid rows, which rounding may carry just past the limit. */
bool rows_are_means(struct rows rows);

#endif
