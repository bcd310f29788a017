/* The nearest-center kernel for many float rows and many centers; a part of simd.c.
 *
 * As in scan.h, a vector holds one coordinate of several rows. Centers are ranked by |c|^2 - 2 x.c,
 * which takes half the operations of a difference squared, but cancels. So a row gets an answer
 * only if its best center leads by more than rounding can explain; search/sieve.c has the bound. */
#ifndef SHOAL_ENGINE_SIFT_H
#define SHOAL_ENGINE_SIFT_H

#include <math.h>

#include "engine/base/array.h"
#include "engine/kernels/kernels.h"
#include "engine/kernels/vector.h"

/* As many as leave the sums in registers. */
#if LANES == 16
#define BAND_VECTORS 4
#else
#define BAND_VECTORS 2
#endif
#define BAND_ROWS ((size_t)BAND_VECTORS * LANES)

struct band {
    floats (*columns)[BAND_VECTORS];
    floats norm_sq[BAND_VECTORS];
    floats first[BAND_VECTORS], second[BAND_VECTORS];
    ints center[BAND_VECTORS];
};

/* Projects `n` dimensions, from `dim` on, of the v-th vector of rows. Spare places repeat the last
 * of the `n_rows`. */
INLINE void band_enter_square(struct band *band, const struct mesh *mesh, const char *values,
                              size_t n_rows, size_t v, size_t dim, size_t n)
{
    floats square[LANES];
    UNROLLED_FOR (size_t i = 0; i < LANES; i++) {
        const size_t row =
            n_rows == BAND_ROWS ? v * LANES + i : size_min(v * LANES + i, n_rows - 1);
        square[i] = floats_load_first(values + (row * mesh->dims + dim) * sizeof(float), n);
    }
    TRANSPOSE(floats, square, LANES, EVEN_LANES, ODD_LANES);
    floats norm_sq[2] = {band->norm_sq[v]};
    UNROLLED_FOR (size_t i = 0; i < LANES; i++) {
        if (i == n)
            break;
        const floats column = (square[i] - mesh->origin[dim + i]) * mesh->scales[dim + i];
        band->columns[dim + i][v] = column;
        norm_sq[i % 2] = FLOATS_FMA(column, column, norm_sq[i % 2]);
    }
    band->norm_sq[v] = norm_sq[0] + norm_sq[1];
}

INLINE void band_enter(struct band *band, const struct mesh *mesh, const char *values,
                       size_t n_rows)
{
    for (size_t v = 0; v < BAND_VECTORS; v++) {
        band->norm_sq[v] = (floats){0};
        band->first[v] = band->second[v] = (floats){0} + INFINITY;
        band->center[v] = (ints){0};
        size_t dim = 0;
        for (; dim + LANES <= mesh->dims; dim += LANES)
            band_enter_square(band, mesh, values, n_rows, v, dim, LANES);
        if (dim < mesh->dims)
            band_enter_square(band, mesh, values, n_rows, v, dim, mesh->dims - dim);
    }
}

/* Runs the block of centers that starts with `first`. */
INLINE void band_run(struct band *band, const struct mesh *mesh, size_t first)
{
    const float *block = mesh->blocks + first * (mesh->dims + 1);
    floats sums[KERNEL_MESH_BLOCK][BAND_VECTORS];
    UNROLLED_FOR (size_t i = 0; i < (size_t)KERNEL_MESH_BLOCK * BAND_VECTORS; i++)
        sums[i / BAND_VECTORS][i % BAND_VECTORS] = floats_all(block[i / BAND_VECTORS]);
    for (size_t dim = 0; dim < mesh->dims; dim++) {
        block += KERNEL_MESH_BLOCK;
        UNROLLED_FOR (size_t c = 0; c < KERNEL_MESH_BLOCK; c++) {
            UNROLLED_FOR (size_t v = 0; v < BAND_VECTORS; v++)
                sums[c][v] = FLOATS_FMA(band->columns[dim][v], floats_all(block[c]), sums[c][v]);
        }
    }
    UNROLLED_FOR (size_t v = 0; v < BAND_VECTORS; v++) {
        UNROLLED_FOR (size_t c = 0; c < KERNEL_MESH_BLOCK; c++) {
            const floats sum = sums[c][v], loser = FLOATS_MAX(sum, band->first[v]);
            band->center[v] = INTS_IF_LESS(sum, band->first[v], (ints){0} + (int32_t)(first + c),
                                           band->center[v]);
            band->second[v] = FLOATS_MIN(loser, band->second[v]);
            band->first[v] = FLOATS_MIN(sum, band->first[v]);
        }
    }
}

/* A row that overflowed has an infinite norm, and fails. */
INLINE void band_judge(const struct band *band, const struct mesh *mesh, uint32_t *nearest)
{
    UNROLLED_FOR (size_t v = 0; v < BAND_VECTORS; v++) {
        const floats blur = mesh->tolerance * (3 * band->norm_sq[v] + band->first[v]) + 0x1p-100F;
        const ints verdict = INTS_IF_LESS(blur, band->second[v] - band->first[v], band->center[v],
                                          (ints){0} + (int32_t)KERNEL_UNSURE);
        memcpy(nearest + v * LANES, &verdict, sizeof verdict);
    }
}

INLINE void sift_body(struct rows rows, struct mesh mesh, float *scratch, uint32_t *nearest)
{
    struct band band = {.columns = (void *)scratch};
    for (size_t first = 0; first < rows.n; first += BAND_ROWS) {
        const char *values = rows_slice(rows, first, 0).values;
        if (first + BAND_ROWS <= rows.n)
            band_enter(&band, &mesh, values, BAND_ROWS);
        else
            band_enter(&band, &mesh, values, rows.n - first);
        for (size_t center = 0; center < mesh.k; center += KERNEL_MESH_BLOCK)
            band_run(&band, &mesh, center);
        band_judge(&band, &mesh, nearest + first);
    }
}

#endif
