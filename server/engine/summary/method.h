/* What a summary method provides. summary.c does all that the methods have in common. */
#ifndef SHOAL_ENGINE_METHOD_H
#define SHOAL_ENGINE_METHOD_H

#include "engine/summary/facilities.h"
#include "engine/summary/summary.h"

/* The first member of each method's own state. */
struct summary {
    const struct method *method;
    struct summary_options options;
    struct facilities facilities;
};

struct method {
    size_t size; /* of the method's state, which starts zeroed */
    void (*fini)(struct summary *summary);
    int (*add)(struct summary *summary, const struct summary_batch *batch,
               const struct assignment *decisions);
    /* May be NULL. Called before the options change. */
    void (*grow)(struct summary *summary, uint32_t capacity);
    /* These three leave out the facilities, which are counted, encoded and decoded first. */
    struct summary_stats (*stats)(const struct summary *summary);
    void (*encode)(const struct summary *summary, struct encoder *encoder);
    int (*decode)(struct summary *summary, struct decoder *decoder);
};

extern const struct method method_kmeans, method_facility;

static inline double batch_weight(const struct summary_batch *batch, size_t row)
{
    return batch->weights ? batch->weights[row] : 1;
}

static inline struct summary_batch batch_slice(const struct summary_batch *batch, size_t first,
                                               size_t n)
{
    return (struct summary_batch){
        .rows = rows_slice(batch->rows, first, n),
        .weights = batch->weights ? batch->weights + first : NULL,
        .first_row = batch->first_row + first,
    };
}

#endif
