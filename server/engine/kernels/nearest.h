/* The float nearest-center kernel; a part of simd.c.
 *
 * A vector holds one coordinate of LANES centers, and several points run against one or two such
 * vectors at a time. Coordinates are subtracted directly, so nothing cancels.
 *
 * A squared distance is never negative, so its bits order as an integer does. With the center's
 * index written over the lowest bits, one integer minimum finds both distance and index:
 *
 *     key = | 0 | exponent: 8 | mantissa: 15 | index within the tile: 8 |
 *
 * Each of LANES points ends with a vector of keys. These are folded together, pair by pair, into
 * one vector with a lane for each point. */
#ifndef SHOAL_ENGINE_NEAREST_H
#define SHOAL_ENGINE_NEAREST_H

#include "engine/base/array.h"
#include "engine/kernels/kernels.h"
#include "engine/kernels/vector.h"

#define LANE_NUMBERS ((ints){EVEN_LANES} / 2)
#define TILE 256
#define INDEX_MASK (TILE - 1)
#define INFINITE_KEY 0x7f800000
/* Sums in flight: enough to hide the latency of a multiply-add. */
#if LANES < 8
#define SUMS LANES
#else
#define SUMS 8
#endif

/* The two smallest keys seen, in each lane. */
struct podium {
    ints first, second;
};

/* Up to LANES points against one tile. Spare places repeat the last point. */
struct heat {
    const float *points;
    const uint32_t *picks; /* LANES of them */
    size_t n_points;
    size_t dims;
    struct podium podiums[LANES];
};

INLINE struct podium podium_merge(struct podium a, struct podium b)
{
    ints loser = INTS_MAX(a.first, b.first);
    ints second = INTS_MIN(a.second, b.second);
    return (struct podium){INTS_MIN(a.first, b.first), INTS_MIN(loser, second)};
}

INLINE struct podium podium_of(ints keys)
{
    return (struct podium){keys, (ints){0} + INFINITE_KEY};
}

INLINE ints keys_of(floats dist_sq, size_t center)
{
    return ((ints)dist_sq & ~INDEX_MASK) | (LANE_NUMBERS + (int32_t)(center % TILE));
}

INLINE const float *column_of(const float *blocks, size_t dims, size_t center)
{
    return blocks + center / KERNEL_BLOCK * KERNEL_BLOCK * dims + center % KERNEL_BLOCK;
}

/* Squared distances from SUMS / width points, starting at `top`, to `width` vectors of centers. */
INLINE void heat_sum(const struct heat *heat, size_t top, const float *left, const float *right,
                     size_t width, floats sums[SUMS])
{
    const float *points[SUMS];
    UNROLLED_FOR (size_t i = 0; i < SUMS; i++) {
        points[i] = heat->points + heat->dims * heat->picks[top + i / width];
        sums[i] = (floats){0};
    }
    for (size_t dim = 0; dim < heat->dims; dim++, left += KERNEL_BLOCK, right += KERNEL_BLOCK) {
        UNROLLED_FOR (size_t i = 0; i < SUMS; i++) {
            floats diff = floats_load(i % width ? right : left) - points[i][dim];
            sums[i] = FLOATS_FMA(diff, diff, sums[i]);
        }
    }
}

/* Runs the points against `width` (1 or 2) vectors of centers, from `center` on. */
INLINE void heat_run(struct heat *heat, const float *blocks, size_t center, size_t width,
                     bool want_second)
{
    const size_t height = SUMS / width;
    const float *left = column_of(blocks, heat->dims, center);
    const float *right = column_of(blocks, heat->dims, center + (width - 1) * LANES);

    for (size_t top = 0; top < heat->n_points; top += height) {
        floats sums[SUMS];
        heat_sum(heat, top, left, right, width, sums);
        UNROLLED_FOR (size_t i = 0; i < height; i++) {
            struct podium podium = podium_of(keys_of(sums[i * width], center));
            if (width == 2)
                podium = podium_merge(podium, podium_of(keys_of(sums[2 * i + 1], center + LANES)));
            if (center % TILE != 0)
                podium = podium_merge(podium, heat->podiums[top + i]);
            heat->podiums[top + i].first = podium.first;
            if (want_second)
                heat->podiums[top + i].second = podium.second;
        }
    }
}

/* Halves the lanes of two podiums: a's fill the lower half of the result, b's the upper. */
INLINE struct podium podium_fold(struct podium a, struct podium b)
{
    struct podium even = {__builtin_shufflevector(a.first, b.first, EVEN_LANES),
                          __builtin_shufflevector(a.second, b.second, EVEN_LANES)};
    struct podium odd = {__builtin_shufflevector(a.first, b.first, ODD_LANES),
                         __builtin_shufflevector(a.second, b.second, ODD_LANES)};
    return podium_merge(even, odd);
}

/* The podium of centers `start` to `end`, all of one tile, with a lane for each point. */
INLINE struct podium heat_run_tile(struct heat *heat, const float *blocks, size_t start, size_t end,
                                   bool want_second)
{
    size_t center = start;
    for (; center + LANES < end; center += 2 * (size_t)LANES)
        heat_run(heat, blocks, center, 2, want_second);
    if (center < end)
        heat_run(heat, blocks, center, 1, want_second);

    struct podium folded[LANES];
    UNROLLED_FOR (size_t i = 0; i < LANES; i++)
        folded[i] = want_second ? heat->podiums[i] : podium_of(heat->podiums[i].first);
    UNROLLED_FOR (size_t i = 0; i < LANES - 1; i++)
        folded[i] = podium_fold(folded[2 * i % LANES], folded[(2 * i + 1) % LANES]);
    return folded[LANES - 2];
}

/* The same for a heat of one point, which fills no spare places. Its sums are those of heat_sum,
 * bit for bit, so a point's way does not depend on its company. */
INLINE struct podium heat_run_alone(const struct heat *heat, const float *blocks, size_t start,
                                    size_t end)
{
    const float *point = heat->points + heat->dims * heat->picks[0];
    struct podium podium = podium_of((ints){0} + INFINITE_KEY);
    for (size_t center = start; center < end; center += LANES) {
        const float *column = column_of(blocks, heat->dims, center);
        floats sum = {0};
        for (size_t dim = 0; dim < heat->dims; dim++, column += KERNEL_BLOCK) {
            floats diff = floats_load(column) - point[dim];
            sum = FLOATS_FMA(diff, diff, sum);
        }
        podium = podium_merge(podium, podium_of(keys_of(sum, center)));
    }
    for (size_t lanes = LANES; lanes > 1; lanes /= 2)
        podium = podium_fold(podium, podium);
    return podium;
}

/* The two best centers over all tiles so far, with distance and index apart. */
struct ranking {
    ints dist_sq[2], center[2];
};

/* Centers must come in order of index, or of key within a tile, so that ties keep the lowest. */
INLINE void ranking_enter(struct ranking *ranking, ints keys, size_t tile_start)
{
    ints dist_sq = keys & ~INDEX_MASK;
    ints center = (keys & INDEX_MASK) + (int32_t)tile_start;
    ints wins = dist_sq < ranking->dist_sq[0];
    ints places = dist_sq < ranking->dist_sq[1];
    ranking->center[1] =
        ints_select(wins, ranking->center[0], ints_select(places, center, ranking->center[1]));
    ranking->dist_sq[1] =
        ints_select(wins, ranking->dist_sq[0], INTS_MIN(dist_sq, ranking->dist_sq[1]));
    ranking->center[0] = ints_select(wins, center, ranking->center[0]);
    ranking->dist_sq[0] = INTS_MIN(dist_sq, ranking->dist_sq[0]);
}

INLINE void ints_store(void *at, ints vector, size_t n)
{
    if (n == LANES)
        memcpy(at, &vector, sizeof vector);
    else
        memcpy(at, &vector, n * sizeof(int32_t));
}

/* Takes the probe's points from `first` on. `picks` is room that the heat may borrow. */
INLINE void heat_enter(struct heat *heat, const struct probe *probe, size_t first,
                       uint32_t picks[LANES])
{
    heat->n_points = size_min(LANES, probe->n - first);
    const ints last = (ints){0} + (int32_t)(heat->n_points - 1);
    const ints places = INTS_MIN(LANE_NUMBERS, last);
    heat->points = probe->picks ? probe->points : probe->points + first * heat->dims;
    heat->picks = picks;
    if (!probe->picks)
        memcpy(picks, &places, sizeof places);
    else if (heat->n_points == LANES)
        heat->picks = probe->picks + first;
    else
        for (size_t i = 0; i < LANES; i++)
            picks[i] = probe->picks[first + (size_t)places[i]];
}

INLINE void find_nearest(const float *blocks, size_t n_centers, size_t dims, struct probe probe,
                         bool want_second)
{
    struct heat heat;
    heat.dims = dims;
    if (probe.n > 1 && probe.n < LANES) { /* spare places are folded too */
        UNROLLED_FOR (size_t i = 0; i < LANES; i++) {
            heat.podiums[i] = podium_of((ints){0});
        }
    }

    for (size_t first = 0; first < probe.n; first += LANES) {
        uint32_t picks[LANES];
        heat_enter(&heat, &probe, first, picks);

        const ints infinite = (ints){0} + INFINITE_KEY;
        struct ranking ranking = {.dist_sq = {infinite, infinite}};
        for (size_t start = 0; start < n_centers; start += TILE) {
            size_t end = size_min(start + TILE, n_centers);
            struct podium podium = heat.n_points == 1
                                       ? heat_run_alone(&heat, blocks, start, end)
                                       : heat_run_tile(&heat, blocks, start, end, want_second);
            ranking_enter(&ranking, podium.first, start);
            if (want_second)
                ranking_enter(&ranking, podium.second, start);
        }

        ints_store(probe.nearest + first, ranking.center[0], heat.n_points);
        if (want_second) {
            ints_store(probe.runner_up + first, ranking.center[1], heat.n_points);
            ints_store(probe.runner_up_dist_sq + first, ranking.dist_sq[1], heat.n_points);
        }
    }
}

#endif
