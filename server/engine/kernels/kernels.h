/* The inner loops, compiled once for each instruction set.
 *
 * A kernel's result for one row never depends on the rows around it or on its scalar type.
 * Instruction sets may differ from each other in the last bits. */
#ifndef SHOAL_ENGINE_KERNELS_H
#define SHOAL_ENGINE_KERNELS_H

#include <stdbool.h>

#include "engine/base/rows.h"

/* The instruction set in use: "avx512", "avx2", "neon" or "baseline". */
const char *kernels_name(void);

/* Replaces the default, which is the best that the processor has. Call it before any other thread
 * runs. False if this build or this processor lacks `name`. */
bool kernels_select(const char *name);

/* Doubles in the widest vector of any instruction set. */
#define KERNEL_PADDING 8
/* Float centers lie in blocks of this many, dimension by dimension, filled up with infinity. */
#define KERNEL_BLOCK 16
/* Projected coordinates are clamped to this magnitude, so that no distance overflows. */
#define KERNEL_CLAMP 0x1p48
/* `scan` and `sift` write their results in whole multiples of at most this many rows. */
#define KERNEL_BAND 64
#define KERNEL_SCAN_MAX_DIMS 64
#define KERNEL_MESH_BLOCK 4
#define KERNEL_UNSURE UINT32_MAX
/* With divisors a squared distance could overflow, so it stops at this. */
#define KERNEL_MAX_DIST_SQ 1e280
/* Bounds the powers of two of `grow_with_time`. */
#define KERNEL_MAX_EXPONENT 256
/* A target that stops `absorb`. */
#define KERNEL_STALE UINT32_MAX

/* A selection of double points: the i-th starts at values[stride * (picks ? picks[i] : i)]. */
struct selection {
    const double *values;
    size_t stride;
    const uint32_t *picks;
    size_t n;
    const double *divisors; /* of the differences from them, for each dimension; may be NULL */
};

/* Float points to be matched with float centers. */
struct probe {
    const float *points; /* the i-th starts at points[dims * (picks ? picks[i] : i)] */
    const uint32_t *picks;
    size_t n;
    uint32_t *nearest;
    /* Both NULL, or both wanted. With a single center the distance is infinite and the runner-up
     * means nothing. */
    uint32_t *runner_up;
    float *runner_up_dist_sq;
};

/* Float centers, for `sift`. A block holds KERNEL_MESH_BLOCK of them: their squared norms, infinite
 * in spare places, and then their coordinates times -2, dimension by dimension. */
struct mesh {
    size_t dims, k;
    const float *origin, *scales; /* a row is projected to (row - origin) * scales */
    const float *blocks;
    float tolerance;
};

/* Rows on their way into weighted means. */
struct absorption {
    struct rows rows;
    const double *row_weights; /* NULL for ones */
    const uint32_t *targets;   /* for each row, a mean or KERNEL_STALE */
    double *means;             /* padded with zeros to `stride`, a multiple of KERNEL_PADDING */
    size_t stride;
    double total_weight; /* grows by each row's */
    double *weights, *spreads;
    const double *blurs;
    double negligible;
    double budget;

    /* Optional. With factors, which are padded like a mean, distances are scaled and each spread is
     * laid out like a mean, unscaled. */
    const double *factors;
    bool linear;             /* a row pays weight * distance, not its square */
    double *times;           /* for each mean, the latest of its rows that have weight */
    const double *row_times; /* NULL if all are `time` */
    double time;
};

struct kernels {
    const char *name;

    /* How many leading values, not rows, are within ROWS_MAX_MAGNITUDE. */
    size_t (*count_valid_values)(struct rows rows);

    /* out = clamp((row - origin) * scale), computed in double. `out` needs KERNEL_PADDING floats to
     * spare. */
    void (*project)(struct rows rows, const double *origin, double scale, float *out);
    /* The same with a finite scale for each dimension. */
    void (*project_each)(struct rows rows, const double *origin, const double *scales, float *out);

    /* Compares squared distances cut down to 15 bits of mantissa; a tie goes to the lowest index.
     * Needs n_centers > 0. */
    void (*nearest)(const float *blocks, uint32_t n_centers, uint32_t dims,
                    const struct probe *probe);

    /* The nearest of k > 0 centers by a scan in double; a tie goes to the lowest index. Its
     * distances may differ from those below in the last bits. */
    void (*scan)(struct rows rows, const double *centers, uint32_t k, uint32_t *nearest,
                 double *dist_sq);

    /* The nearest center of each float row, or KERNEL_UNSURE. Returns whether it is sure of all.
     * `scratch` starts on a cache line and has room for KERNEL_BAND rows. */
    bool (*sift)(struct rows rows, const struct mesh *mesh, float *scratch, uint32_t *nearest);

    /* Squared distances in double: from the first row to each point, or from the i-th row to the
     * i-th point. The two agree to the bit. */
    void (*measure_from)(struct rows row, const struct selection *points, double *dist_sq);
    void (*measure_pairs)(struct rows rows, const struct selection *points, double *dist_sq);

    /* 2^((time - landmark) / half_life), exact at whole powers, with the exponent held within
     * KERNEL_MAX_EXPONENT of 0. */
    void (*grow_with_time)(const double *times, size_t n, double landmark, double half_life,
                           double *out);

    /* Takes the roots, and divides them by positive units, stopping at DBL_MAX. */
    void (*score)(const double *dist_sq, const double *units, size_t n, double *distances,
                  double *scores);

    /* sum += weight * (point - reference). `reference` may be `sum`. */
    void (*add_offset)(double *sum, double weight, const double *point, const double *reference,
                       uint32_t dims);

    /* For each row, adds weight * (row - its point) to the sum that lies in `sums` where the point
     * does among its values. Needs `picks`. */
    void (*add_offsets)(struct rows rows, const double *weights, const struct selection *points,
                        double *sums);

    /* From row `first` on, adds each row to its target (Welford) and pays weight * dist_sq out of
     * the budget. Returns the first row that it left alone: the end, or one whose target is stale,
     * whose price is over the budget, or with negligible < dist_sq < its target's blur. */
    size_t (*absorb)(struct absorption *absorption, size_t first);
};

const struct kernels *kernels(void);

/* For dispatch only: a build has those that suit its architecture. */
extern const struct kernels kernels_baseline, kernels_avx2, kernels_avx512, kernels_neon;

/* The squared distance between two points, as the measuring kernels have it. */
static inline double kernels_scaled_dist_sq(struct rows row, const double *point,
                                            const double *divisors)
{
    double dist_sq;
    const struct selection one = {.values = point, .n = 1, .divisors = divisors};
    kernels()->measure_from(row, &one, &dist_sq);
    return dist_sq;
}

static inline double kernels_dist_sq(struct rows row, const double *point)
{
    return kernels_scaled_dist_sq(row, point, NULL);
}

#endif
