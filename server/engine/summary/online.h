/* Facilities that open online, as in Meyerson (2001): what kmeans.c, center.c and phased.c share.
 *
 * The index leads a point to a facility, in O(dims sqrt(capacity)). With a price of w D^2 or w D,
 * the point opens a new one with a probability of about price / f, and otherwise joins. Instead of
 * a coin for each point there is a budget, drawn as f Exp(1) at each opening. Points pay out of it,
 * and the first that cannot opens: a probability of 1 - exp(-price / f).
 *
 * A policy says how a full summary is reduced, and what f is then.
 * Points take effect strictly one after another; router.h explains why batches change nothing. */
#ifndef SHOAL_ENGINE_ONLINE_H
#define SHOAL_ENGINE_ONLINE_H

#include "engine/summary/index.h"
#include "engine/summary/method.h"

/* Keeps budgets finite. */
#define ONLINE_MAX_COST 1e305

struct online {
    struct summary base;
    struct index index;  /* there is always room for one more facility */
    double opening_cost; /* f */
    double negligible;   /* a squared distance too small to be worth a better facility */
    double budget;       /* the cost that may still be absorbed before the next opening */
    uint32_t n_opened;   /* since the landmark moved, up to the capacity */
    size_t slice_rows;   /* how far to route ahead; affects only speed */
};

struct policy {
    /* Leaves at most `goal` facilities and sets the opening cost. The index is up to date before,
     * and is rebuilt afterwards. `row` is the number of the next row. */
    int (*reduce)(struct online *online, uint32_t goal, uint64_t row);
    /* May be NULL. Called as a row opens, with the budget as it found it: whether to reduce though
     * there is room. */
    bool (*opened)(struct online *online, uint64_t row);
    /* May be NULL. Takes the place of the budget: has the row join a facility, or returns false. */
    bool (*join)(struct online *online, const struct arrival *arrival, uint32_t target);
};

/* For struct method. */
void online_fini(struct summary *summary);
int online_adopt(struct summary *summary, uint32_t goal, uint64_t row);
int online_add(struct summary *summary, const struct summary_batch *batch,
               const struct assignment *decisions);
int online_revise(struct summary *summary, struct revision revision);
struct summary_stats online_stats(const struct summary *summary);
void online_encode(const struct summary *summary, struct encoder *encoder);
int online_decode(struct summary *summary, struct decoder *decoder);

/* A method that keeps no state of its own. */
#define ONLINE_METHOD(its_policy)                                                                 \
    {                                                                                             \
        .size = sizeof(struct online), .policy = (its_policy), .fini = online_fini,               \
        .adopt = online_adopt, .add = online_add, .revise = online_revise, .stats = online_stats, \
        .encode = online_encode, .decode = online_decode                                          \
    }

/* An estimate of the summed prices of all members, against their facilities' means. */
double online_service_cost(const struct online *online);

#endif
