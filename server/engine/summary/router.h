/* Routes a slice of rows through an index ahead of time, many at once, which is much faster than
 * one by one. It is speculation only: a row's target is always what the index would say at that
 * row's turn.
 *
 * Rows are sorted into a bucket for each group. A bucket is scanned a window at a time, and the row
 * after the window is marked KERNEL_STALE. Whoever walks the targets in order therefore meets a
 * mark before any target that is missing or out of date, and calls router_refresh. */
#ifndef SHOAL_ENGINE_ROUTER_H
#define SHOAL_ENGINE_ROUTER_H

#include "engine/summary/index.h"

struct router {
    const struct index *index;
    size_t n;
    /* For each row. */
    float *points;
    uint32_t *groups;
    uint32_t *targets;
    uint32_t *places; /* in `order` */

    uint32_t *order; /* rows, bucket by bucket */
    uint32_t *ends;  /* of each group's bucket */
};

/* For slices of up to `max_rows`. Call router_fini even after a failure. Errors: ENOMEM. */
int router_init(struct router *router, const struct index *index, size_t max_rows);
void router_fini(struct router *router);

/* Starts on a slice, which holds until the index's pivots change. Errors: ENOMEM. */
int router_start(struct router *router, struct rows rows);

/* Finds the target of a stale row, and of the next few in its bucket. */
void router_refresh(struct router *router, size_t row);

/* To be called when the row's group has gained a member: later rows may prefer it. */
void router_invalidate_after(struct router *router, size_t row);

#endif
