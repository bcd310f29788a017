/* The state of the `kmeans` method; see kmeans.c. */
#ifndef SHOAL_ENGINE_KMEANS_H
#define SHOAL_ENGINE_KMEANS_H

#include "engine/summary/distinct.h"
#include "engine/summary/index.h"
#include "engine/summary/method.h"

struct kmeans {
    struct summary base;
    struct distinct distinct; /* while lossless */
    struct index index;       /* afterwards; there is then always room for one more facility */
    double facility_cost;
    double negligible; /* a squared distance too small to be worth a better facility */
    double budget;     /* the cost that may still be absorbed before the next opening */
    size_t slice_rows; /* how far to route ahead; affects only speed */
};

static inline bool kmeans_is_lossless(const struct kmeans *kmeans)
{
    return kmeans->index.pivots.n == 0;
}

#endif
