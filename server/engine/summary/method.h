/* What a summary method provides. summary.c and merge.c do all that the methods have in common:
 * scale, decay, and keeping every distinct point for as long as there is room. */
#ifndef SHOAL_ENGINE_METHOD_H
#define SHOAL_ENGINE_METHOD_H

#include "engine/summary/decay.h"
#include "engine/summary/distinct.h"
#include "engine/summary/scale.h"

/* The share of the capacity that a consolidation leaves in use. */
#define KEPT_SHARE 0.625

/* The first member of each method's own state. */
struct summary {
    const struct method *method;
    uint32_t capacity;
    uint64_t seed;
    struct facilities facilities;
    struct scale scale;
    struct decay decay;
    bool verbatim; /* every distinct point is a facility, and the method is not at work */
    struct distinct distinct; /* while verbatim */
};

/* What has happened to the facilities behind a method's back. */
struct revision {
    double stretch;  /* distances were multiplied by at least this */
    double crowding; /* the old capacity over the new */
    bool rearranged; /* some were dropped, or distances changed */
    bool aged;       /* the landmark moved */
};

struct method {
    size_t size;                 /* of the method's state, which starts zeroed */
    const struct policy *policy; /* for the methods of online.h */
    /* Each may be NULL. */
    int (*init)(struct summary *summary, const struct summary_options *options);
    void (*fini)(struct summary *summary);

    /* Takes over facilities of any origin and number, and leaves at most 0 < goal < capacity. `row`
     * is the number of the next row. NULL for a method that is at work from the first row. */
    int (*adopt)(struct summary *summary, uint32_t goal, uint64_t row);

    /* These are called only while the method is at work. Weights are as of the landmark. */
    int (*add)(struct summary *summary, const struct summary_batch *batch,
               const struct assignment *decisions);
    int (*revise)(struct summary *summary, struct revision revision); /* NULL if `adopt` is */

    /* These leave out what the methods have in common, which is decoded first. */
    struct summary_stats (*stats)(const struct summary *summary);
    void (*encode)(const struct summary *summary, struct encoder *encoder);
    int (*decode)(struct summary *summary, struct decoder *decoder);
};

extern const struct method method_kmeans, method_center, method_phased, method_coreset,
    method_facility;

/* Moves the landmark up to `time`. Errors: ENOMEM. */
int summary_advance(struct summary *summary, double time);
/* Ends the verbatim state, if need be, and has the method adopt the facilities. Errors: ENOMEM. */
int summary_hand_over(struct summary *summary, uint32_t goal, uint64_t row);

static inline double batch_weight(const struct summary_batch *batch, size_t row)
{
    return batch->weights ? batch->weights[row] : 1;
}

static inline double batch_time(const struct summary_batch *batch, size_t row)
{
    return batch->times ? batch->times[row] : batch->time;
}

static inline struct arrival batch_arrival(const struct summary_batch *batch, size_t row)
{
    return (struct arrival){rows_slice(batch->rows, row, 1), batch_weight(batch, row),
                            batch_time(batch, row), batch->first_row + row};
}

static inline struct summary_batch batch_slice(const struct summary_batch *batch, size_t first,
                                               size_t n)
{
    return (struct summary_batch){
        .rows = rows_slice(batch->rows, first, n),
        .weights = batch->weights ? batch->weights + first : NULL,
        .first_row = batch->first_row + first,
        .times = batch->times ? batch->times + first : NULL,
        .time = batch->time,
    };
}

#endif
