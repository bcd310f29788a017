/* Passes over kept points, on several threads. Each finds every point's nearest center and sums up
 * the cells. Points are read where they lie; a sweeper holds three numbers for each.
 * An int result is 0, -ENOMEM or -ECANCELED. */
#ifndef SHOAL_ENGINE_SWEEP_H
#define SHOAL_ENGINE_SWEEP_H

#include "engine/solve/kept.h"
#include "engine/solve/pull.h"

/* The points of positive weight that are nearest to one center. */
struct cell {
    double weight;
    double sum, sum_sq; /* of w D and of w D^2 */
    double reach_sq;    /* the largest D^2, */
    size_t farthest;    /* and the first point that has it */
    struct pull pull;
};

struct sweeper {
    const struct point_set *set;
    size_t n;
    size_t *run_starts;
    double weight_unit; /* of the weights in cells, so that no sum overflows; 0 if all are 0 */
    unsigned threads;
    struct task *task;
    double progress; /* what the task is told */

    /* For each point, as of the last sweep. */
    uint32_t *nearest;
    double *dist_sq;
    double *bounds; /* no other center is nearer than this; after SWEEP_ALL and SWEEP_MOVED only */

    /* For each center, as of the last sweep. */
    struct cell *cells;
    double *offsets; /* sums of pull * (point - center) */
};

enum sweep_kind {
    SWEEP_ALL,   /* searches all centers, exactly */
    SWEEP_ADDED, /* searches the centers from `first_added` on; the others are as they were */
    SWEEP_MOVED, /* searches only where a move of up to `shift` may have changed the nearest */
};

struct sweep {
    enum sweep_kind kind;
    const double *centers;
    uint32_t k;
    uint32_t first_added;
    double shift;
    bool to_medians;         /* pulls are for medians, not means */
    const double *limits_sq; /* for each center: points farther off do not pull; may be NULL */
};

/* Call sweeper_fini even after a failure. */
int sweeper_init(struct sweeper *sweeper, const struct point_set *set, unsigned threads,
                 struct task *task);
void sweeper_fini(struct sweeper *sweeper);

/* Points from `first` on: at least one, and none past `end` or the end of their run. */
struct point_run sweeper_chunk(const struct sweeper *sweeper, size_t first, size_t end);

static inline double sweeper_weight(const struct sweeper *sweeper, struct point_run chunk, size_t i)
{
    return chunk.weights ? chunk.weights[i] / sweeper->weight_unit : 1 / sweeper->weight_unit;
}

/* Tells the task of the progress. */
int sweeper_report(const struct sweeper *sweeper);

int sweeper_sweep(struct sweeper *sweeper, const struct sweep *sweep);

#endif
