/* The kernel ranks centers by v = |c|^2 - 2 x.c in float, around an origin of its own. Rounding x,
 * c, the scales and the sum puts v out by at most
 *
 *     2^-24 (dims + 10) (|x| + |c|)^2  <=  e (|x|^2 + |c|^2),  with e = 2^-23 (dims + 10).
 *
 * Let the winner be at distance b. It, and any center no farther, has |c|^2 <= 2 |x|^2 + 2 b^2, so
 * their two errors come to at most e (6 |x|^2 + 4 b^2). As b^2 = v + |x|^2 up to such an error, a
 * lead of 4 e (3 |x|^2 + v) proves the winner. The other rows go to the finder. */
#include "engine/search/sieve.h"

#include <errno.h>
#include <float.h>
#include <math.h>

#include "engine/base/array.h"

/* Fewer would leave most lanes idle. */
#define MIN_ROWS (KERNEL_BAND / 2)

void sieve_fini(struct sieve *sieve)
{
    free(sieve->values);
    *sieve = (struct sieve){0};
}

/* These two return whether floats can hold the numbers. */

static bool narrow_frame(const struct finder *finder, size_t middle, float *origin, float *scales)
{
    const struct frame *frame = &finder->frame;
    const size_t dims = finder->panel.dims;
    const double *center = finder->centers + middle * dims;
    for (size_t dim = 0; dim < dims; dim++) {
        const double scale = frame->scales ? frame->scales[dim] : frame->scale;
        if (fabs(center[dim]) > FLT_MAX || scale < FLT_MIN || scale > FLT_MAX)
            return false;
        origin[dim] = (float)center[dim];
        scales[dim] = (float)scale;
    }
    return true;
}

static bool narrow_center(const struct mesh *mesh, const double *center, float *column)
{
    double norm_sq = 0;
    for (size_t dim = 0; dim < mesh->dims; dim++) {
        const double value = (center[dim] - mesh->origin[dim]) * mesh->scales[dim];
        if (fabs(value) > KERNEL_CLAMP)
            return false;
        norm_sq += value * value;
        column[(dim + 1) * KERNEL_MESH_BLOCK] = (float)(-2 * value);
    }
    column[0] = (float)norm_sq;
    return true;
}

int sieve_fit(struct sieve *sieve, const struct finder *finder, size_t middle)
{
    const size_t dims = finder->panel.dims, k = finder->panel.n;
    const size_t room = size_round_up(k, KERNEL_MESH_BLOCK);
    sieve_fini(sieve);
    sieve->values = array_new(2 * dims + room * (dims + 1), sizeof(float));
    if (!sieve->values)
        return -ENOMEM;
    float *origin = sieve->values, *scales = origin + dims, *blocks = scales + dims;
    sieve->mesh = (struct mesh){dims, k, origin, scales, blocks, 0x1p-21F * (float)(dims + 10)};

    bool fits = narrow_frame(finder, middle, origin, scales);
    for (size_t c = 0; fits && c < room; c++) {
        const size_t place = c % KERNEL_MESH_BLOCK;
        float *column = blocks + (c - place) * (dims + 1) + place;
        column[0] = INFINITY;
        fits = c >= k || narrow_center(&sieve->mesh, finder->centers + c * dims, column);
    }
    if (!fits)
        sieve_fini(sieve);
    return 0;
}

/* Asks the finder about the rows that the kernel was unsure of. `scratch` has room for them. */
static int settle_doubts(const struct finder *finder, struct rows rows, char *scratch,
                         uint32_t *nearest)
{
    const size_t row_bytes = (size_t)rows.dims * rows.type;
    uint32_t places[SIEVE_MAX_ROWS], found[SIEVE_MAX_ROWS];
    double dist_sq[SIEVE_MAX_ROWS];
    struct rows doubtful = {scratch, rows.type, rows.dims, 0};
    for (uint32_t i = 0; i < rows.n; i++) {
        if (nearest[i] != KERNEL_UNSURE)
            continue;
        memcpy(scratch + doubtful.n * row_bytes, rows_slice(rows, i, 1).values, row_bytes);
        places[doubtful.n++] = i;
    }
    int error = finder_search(finder, doubtful, &(struct matches){found, dist_sq, NULL});
    for (size_t i = 0; !error && i < doubtful.n; i++)
        nearest[places[i]] = found[i];
    return error;
}

int sieve_search(const struct sieve *sieve, const struct finder *finder, struct rows rows,
                 uint32_t *nearest, double *dist_sq)
{
    if (!sieve->values || rows.type != SCALAR_F32 || rows.n < MIN_ROWS)
        return finder_search(finder, rows, &(struct matches){nearest, dist_sq, NULL});
    float *scratch = NULL;
    if (!array_resize_aligned(&scratch, 0, SIEVE_MAX_ROWS * rows.dims, sizeof(float)))
        return -ENOMEM;
    const bool sure = kernels()->sift(rows, &sieve->mesh, scratch, nearest);
    int error = sure ? 0 : settle_doubts(finder, rows, (char *)scratch, nearest);
    free(scratch);
    const struct selection winners = {finder->centers, rows.dims, nearest, rows.n,
                                      finder->divisors};
    if (!error)
        kernels()->measure_pairs(rows, &winners, dist_sq);
    return error;
}
