/* Streaming k-means (Shindler, Wong and Meyerson 2011), and k-median by the same steps.
 *
 * Facilities open online. When they reach the capacity they are consolidated and f is set anew.
 *
 * We depart from the paper in three ways:
 * - Until the capacity is first passed, every distinct point opens. No scale is assumed.
 * - Consolidation merges the cheapest pairs, where the paper streams the facilities again.
 * - f follows the summary's own costs, where the paper doubles it. */
#include "engine/summary/online.h"
#include "engine/summary/ward.h"

/* f is at least these multiples of the dearest merge and of the service cost per facility. The
 * second makes that cost grow by a fixed factor between consolidations, so they get ever rarer. */
#define MERGE_COST_FACTOR 2.0
#define SERVICE_COST_FACTOR 4.0

static int consolidate(struct online *online, uint32_t goal, uint64_t row)
{
    (void)row;
    struct summary *summary = &online->base;
    double dearest;
    const struct reduction reduction = {goal, INFINITY, decay_stale(&summary->decay)};
    int error = ward_reduce(&summary->facilities, &online->index, reduction, &dearest);
    online->opening_cost =
        fmax(MERGE_COST_FACTOR * dearest,
             SERVICE_COST_FACTOR * online_service_cost(online) / summary->capacity);
    return error;
}

static const struct policy policy = {.reduce = consolidate};
const struct method method_kmeans = ONLINE_METHOD(&policy);
