#include "engine/summary/online.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/search/finder.h"
#include "engine/solve/score.h"
#include "engine/summary/router.h"

/* Of the average point's squared distance to its facility. Without such a floor, a long run of one
 * reading that lies a hair off its facility's mean would count as blurred, and be scanned for. */
#define NEGLIGIBLE_SHARE 0.0625
/* Of the capacity. A steady stream opens about five times as many in a half-life. */
#define STAGNANT_SHARE (1.0 / 32)

#define MIN_SLICE_ROWS 32
#define MAX_SLICE_ROWS 2048
#define MAX_SLICE_VALUES (1 << 19)

static const struct policy *policy_of(const struct online *online)
{
    return online->base.method->policy;
}

double online_service_cost(const struct online *online)
{
    const struct facilities *facilities = &online->base.facilities;
    double cost = 0;
    for (size_t i = 0; i < facilities->n; i++) {
        const double spread = facilities_spread(facilities, i);
        cost += facilities->objective == OBJECTIVE_MEANS
                    ? spread
                    : sqrt(spread) * sqrt(facilities->weights[i]);
    }
    return cost;
}

static void draw_budget(struct online *online, uint64_t row)
{
    online->budget = online->opening_cost * random_exponential(online->base.seed, row);
}

static int reindex(struct online *online)
{
    const struct facilities *facilities = &online->base.facilities;
    double spread = 0;
    for (size_t i = 0; i < facilities->n; i++)
        spread += facilities_spread(facilities, i);
    online->negligible = NEGLIGIBLE_SHARE * spread / facilities->total_weight;
    return index_build(&online->index, facilities, online->base.capacity);
}

static int reduce(struct online *online, uint32_t goal, uint64_t row)
{
    int error = policy_of(online)->reduce(online, goal, row);
    online->opening_cost = fmin(online->opening_cost, ONLINE_MAX_COST);
    draw_budget(online, row);
    return error ? error : reindex(online);
}

int online_adopt(struct summary *summary, uint32_t goal, uint64_t row)
{
    struct online *online = (struct online *)summary;
    online->opening_cost = 0;
    online->n_opened = summary->capacity;
    int error = reindex(online);
    return error ? error : reduce(online, goal, row);
}

/* More room makes opening cheaper at once. And when hardly anything has opened for a half-life, f
 * belongs to a regime that has gone: it drops to 0, and the next reduction finds it anew. */
int online_revise(struct summary *summary, struct revision revision)
{
    struct online *online = (struct online *)summary;
    const double stretch_sq = saturated(revision.stretch * revision.stretch);
    double ratio = revision.crowding * facilities_price(&summary->facilities, stretch_sq);
    if (revision.aged) {
        ratio *= online->n_opened > STAGNANT_SHARE * summary->capacity;
        online->n_opened = 0;
    }
    online->opening_cost = fmin(online->opening_cost * ratio, ONLINE_MAX_COST);
    online->budget = saturated(online->budget * ratio);
    return revision.rearranged ? reindex(online) : 0;
}

/* Sets *rerouted if the pivots changed. */
static int open_facility(struct online *online, struct router *router,
                         const struct arrival *arrival, size_t row, bool *rerouted)
{
    struct facilities *facilities = &online->base.facilities;
    const uint32_t capacity = online->base.capacity, n_groups = online->index.pivots.n;
    if (facilities_open(facilities, arrival, capacity) != 0 ||
        index_insert(&online->index, facilities, capacity, router->groups[row],
                     router->points + row * facilities->dims) != 0)
        return -ENOMEM;
    router_invalidate_after(router, row);
    online->n_opened += online->n_opened < capacity;

    const struct policy *policy = policy_of(online);
    const bool due =
        (policy->opened && policy->opened(online, arrival->number)) || facilities->n == capacity;
    *rerouted = due || online->index.pivots.n != n_groups;
    if (due)
        return reduce(online, (uint32_t)(KEPT_SHARE * capacity), arrival->number + 1);
    draw_budget(online, arrival->number + 1);
    return 0;
}

/* Has a row join its target, or the truly nearest facility where the index is too blurred to be
 * trusted. False if the budget does not cover that. */
static bool join_with_care(struct online *online, const struct arrival *arrival, uint32_t target)
{
    if (policy_of(online)->join)
        return policy_of(online)->join(online, arrival, target);
    struct facilities *facilities = &online->base.facilities;
    struct match match = {
        .nearest = target,
        .dist_sq =
            facilities_dist_sq(facilities, arrival->row, facilities_mean(facilities, target)),
    };
    if (match.dist_sq > online->negligible && match.dist_sq < online->index.blurs[target]) {
        const struct selection all = facilities_select(facilities, NULL, facilities->n);
        match = finder_scan(arrival->row, &all);
    }
    const double price = arrival->weight * facilities_price(facilities, match.dist_sq);
    if (price > online->budget)
        return false;
    online->budget -= price;
    facilities_absorb(facilities, match.nearest, arrival);
    return true;
}

/* Has rows join their targets from `first` on. Returns the first that needs more than that. */
static size_t join_plainly(struct online *online, struct router *router,
                           const struct summary_batch *slice, size_t first)
{
    struct absorption absorption = facilities_absorption(&online->base.facilities);
    absorption.rows = slice->rows;
    absorption.row_weights = slice->weights;
    absorption.row_times = slice->times;
    absorption.time = slice->time;
    absorption.targets = router->targets;
    absorption.blurs = online->index.blurs;
    absorption.negligible = online->negligible;
    absorption.budget = online->budget;
    size_t row = first;
    for (;;) {
        if (!policy_of(online)->join)
            row = kernels()->absorb(&absorption, row);
        if (row == router->n || router->targets[row] != KERNEL_STALE)
            break;
        router_refresh(router, row);
    }
    online->budget = absorption.budget;
    online->base.facilities.total_weight = absorption.total_weight;
    return row;
}

/* Takes rows until the slice ends or its routes go out of date, and counts them in *taken. */
static int add_slice(struct online *online, struct router *router,
                     const struct summary_batch *slice, size_t *taken)
{
    int error = router_start(router, slice->rows);
    bool rerouted = false;
    size_t row = 0;
    while (!error && !rerouted && (row = join_plainly(online, router, slice, row)) < router->n) {
        const struct arrival arrival = batch_arrival(slice, row);
        if (!join_with_care(online, &arrival, router->targets[row]))
            error = open_facility(online, router, &arrival, row, &rerouted);
        row++;
    }
    *taken = row;
    return error;
}

int online_add(struct summary *summary, const struct summary_batch *batch,
               const struct assignment *decisions)
{
    (void)decisions;
    struct online *online = (struct online *)summary;
    const size_t max_rows =
        size_max(MIN_SLICE_ROWS, size_min(MAX_SLICE_ROWS, MAX_SLICE_VALUES / batch->rows.dims));
    struct router router;
    int error = router_init(&router, &online->index, size_min(max_rows, batch->rows.n));
    for (size_t done = 0; !error && done < batch->rows.n;) {
        const size_t wanted = size_min(size_max(online->slice_rows, MIN_SLICE_ROWS), max_rows);
        const struct summary_batch slice =
            batch_slice(batch, done, size_min(wanted, batch->rows.n - done));
        size_t taken;
        error = add_slice(online, &router, &slice, &taken);
        online->slice_rows = taken < slice.rows.n ? wanted / 2 : wanted + taken / 2;
        done += taken;
    }
    router_fini(&router);
    return error;
}

void online_fini(struct summary *summary)
{
    index_fini(&((struct online *)summary)->index);
}

struct summary_stats online_stats(const struct summary *summary)
{
    const struct index *index = &((const struct online *)summary)->index;
    const size_t n_points = summary->verbatim ? 0 : summary->facilities.n + index->pivots.n;
    return (struct summary_stats){
        .memory_bytes = index_bytes(index),
        .encoded_bytes = n_points * (summary->facilities.dims + 1) * sizeof(float),
    };
}

void online_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct online *online = (const struct online *)summary;
    if (summary->verbatim)
        return;
    encode_f64(encoder, online->opening_cost);
    encode_f64(encoder, online->negligible);
    encode_f64(encoder, online->budget);
    encode_u32(encoder, online->n_opened);
    index_encode(&online->index, &summary->facilities, encoder);
}

int online_decode(struct summary *summary, struct decoder *decoder)
{
    struct online *online = (struct online *)summary;
    if (summary->verbatim)
        return 0;
    online->opening_cost = decode_f64(decoder);
    online->negligible = decode_f64(decoder);
    online->budget = decode_f64(decoder);
    online->n_opened = decode_u32(decoder);
    if (!decoder_require(decoder, online->opening_cost >= 0 &&
                                      online->opening_cost <= ONLINE_MAX_COST &&
                                      online->budget >= 0 && isfinite(online->budget)))
        return -EBADMSG;
    return index_decode(&online->index, &summary->facilities, summary->capacity, decoder);
}
