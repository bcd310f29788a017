/* The nearest-center kernel for small models, in double throughout; a part of simd.c.
 *
 * A squad of rows is turned on its side, so that a vector holds one coordinate of DOUBLE_LANES
 * rows. Each center is then run against the whole squad. Nothing is summed across lanes, no lane is
 * wasted on a small k, and the result needs no proof. */
#ifndef SHOAL_ENGINE_SCAN_H
#define SHOAL_ENGINE_SCAN_H

#include <math.h>

#include "engine/base/array.h"
#include "engine/kernels/kernels.h"
#include "engine/kernels/vector.h"

#define SQUAD_VECTORS 4
#define SQUAD_ROWS ((size_t)SQUAD_VECTORS * DOUBLE_LANES)

typedef uint32_t half_ints __attribute__((vector_size(2 * LANES)));

struct squad {
    doubles columns[KERNEL_SCAN_MAX_DIMS][SQUAD_VECTORS];
};

/* The best center so far, for each row of a squad. */
struct leaders {
    doubles dist_sq[SQUAD_VECTORS];
    longs center[SQUAD_VECTORS];
};

/* Takes `n_rows` rows, at most SQUAD_ROWS. Spare places repeat the last. */
INLINE void squad_enter(struct squad *squad, enum scalar type, const void *values, size_t dims,
                        size_t n_rows)
{
    for (size_t v = 0; v < SQUAD_VECTORS; v++) {
        FOR_EACH_VECTOR(dims, {
            doubles square[DOUBLE_LANES];
            UNROLLED_FOR (size_t i = 0; i < DOUBLE_LANES; i++) {
                const size_t place = v * DOUBLE_LANES + i;
                const size_t row = n_rows == SQUAD_ROWS ? place : size_min(place, n_rows - 1);
                square[i] = doubles_load(values, type, row * dims + dim, n);
            }
            TRANSPOSE(doubles, square, DOUBLE_LANES, EVEN_DOUBLES, ODD_DOUBLES);
            UNROLLED_FOR (size_t i = 0; i < DOUBLE_LANES; i++)
                squad->columns[dim + i][v] = square[i];
        });
    }
}

/* Runs `width` (1 or 2) centers, from `first` on. */
INLINE void squad_run(const struct squad *squad, const double *centers, size_t dims, size_t first,
                      size_t width, struct leaders *leaders)
{
    doubles sums[2][SQUAD_VECTORS] = {0};
    for (size_t dim = 0; dim < dims; dim++) {
        UNROLLED_FOR (size_t c = 0; c < width; c++) {
            UNROLLED_FOR (size_t v = 0; v < SQUAD_VECTORS; v++) {
                const doubles diff = squad->columns[dim][v] - centers[(first + c) * dims + dim];
                sums[c][v] = DOUBLES_FMA(diff, diff, sums[c][v]);
            }
        }
    }
    UNROLLED_FOR (size_t c = 0; c < width; c++) {
        UNROLLED_FOR (size_t v = 0; v < SQUAD_VECTORS; v++) {
            leaders->center[v] =
                LONGS_IF_LESS(sums[c][v], leaders->dist_sq[v], (longs){0} + (int64_t)(first + c),
                              leaders->center[v]);
            leaders->dist_sq[v] = DOUBLES_MIN(sums[c][v], leaders->dist_sq[v]);
        }
    }
}

INLINE void squad_scan(const struct squad *squad, const double *centers, size_t dims, size_t k,
                       uint32_t *nearest, double *dist_sq)
{
    struct leaders leaders;
    UNROLLED_FOR (size_t v = 0; v < SQUAD_VECTORS; v++) {
        leaders.dist_sq[v] = doubles_all(INFINITY);
        leaders.center[v] = (longs){0};
    }
    size_t first = 0;
    for (; first + 2 <= k; first += 2)
        squad_run(squad, centers, dims, first, 2, &leaders);
    if (first < k)
        squad_run(squad, centers, dims, first, 1, &leaders);
    UNROLLED_FOR (size_t v = 0; v < SQUAD_VECTORS; v++) {
        const half_ints narrow = __builtin_convertvector(leaders.center[v], half_ints);
        memcpy(nearest + v * DOUBLE_LANES, &narrow, sizeof narrow);
        doubles_store(dist_sq + v * DOUBLE_LANES, leaders.dist_sq[v]);
    }
}

INLINE void scan_body(enum scalar type, struct rows rows, const double *centers, size_t k,
                      uint32_t *nearest, double *dist_sq)
{
    struct squad squad;
    for (size_t first = 0; first < rows.n; first += SQUAD_ROWS) {
        const void *values = (const char *)rows.values + first * rows.dims * type;
        if (first + SQUAD_ROWS <= rows.n)
            squad_enter(&squad, type, values, rows.dims, SQUAD_ROWS);
        else
            squad_enter(&squad, type, values, rows.dims, rows.n - first);
        squad_scan(&squad, centers, rows.dims, k, nearest + first, dist_sq + first);
    }
}

#endif
