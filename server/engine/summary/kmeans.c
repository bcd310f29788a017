/* Streaming k-means (Shindler, Wong and Meyerson 2011).
 *
 * A point of weight w at distance D from its facility opens a new one with a probability of about
 * w D^2 / f, and otherwise joins it. When the facilities reach the capacity they are consolidated
 * and f is set anew. Through the index a point takes O(dims sqrt(capacity)).
 *
 * We depart from the paper in four ways:
 * - Until the capacity is first passed, every distinct point opens. No scale is assumed.
 * - Instead of a coin for each point there is a budget, drawn as f Exp(1) at each opening. Points
 * pay w D^2 out of it, and the first that cannot opens: a probability of 1 - exp(-w D^2 / f).
 * - Consolidation merges the cheapest pairs, where the paper streams the facilities again.
 * - f follows the summary's own costs, where the paper doubles it.
 *
 * Points take effect strictly one after another; router.h explains why batches change nothing. */
#include "engine/summary/kmeans.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/search/finder.h"
#include "engine/summary/router.h"
#include "engine/summary/ward.h"

/* The share of the capacity that a consolidation leaves in use. */
#define KEPT_SHARE 0.625
/* f is at least these multiples of the dearest merge and of the spread per facility. The second
 * makes the spread grow by a fixed factor between consolidations, so they get ever rarer. */
#define MERGE_COST_FACTOR 2.0
#define SPREAD_FACTOR 4.0
/* Of the average point's squared distance to its facility. Without such a floor, a long run of one
 * reading that lies a hair off its facility's mean would count as blurred, and be scanned for. */
#define NEGLIGIBLE_SHARE 0.0625

#define MIN_SLICE_ROWS 32
#define MAX_SLICE_ROWS 2048
#define MAX_SLICE_VALUES (1 << 19)

static void draw_budget(struct kmeans *kmeans, uint64_t row)
{
    kmeans->budget = kmeans->facility_cost * random_exponential(kmeans->base.options.seed, row);
}

static int consolidate(struct kmeans *kmeans)
{
    struct facilities *facilities = &kmeans->base.facilities;
    const uint32_t capacity = kmeans->base.options.capacity;
    double dearest;
    int error =
        ward_reduce(facilities, &kmeans->index, (uint32_t)(KEPT_SHARE * capacity), &dearest);
    if (error)
        return error;
    const double spread = array_sum(facilities->spreads, facilities->n);
    kmeans->negligible = NEGLIGIBLE_SHARE * spread / array_sum(facilities->weights, facilities->n);
    kmeans->facility_cost = fmax(MERGE_COST_FACTOR * dearest, SPREAD_FACTOR * spread / capacity);
    return index_build(&kmeans->index, facilities, capacity);
}

static int end_lossless(struct kmeans *kmeans, uint64_t row)
{
    distinct_fini(&kmeans->distinct);
    int error =
        index_build(&kmeans->index, &kmeans->base.facilities, kmeans->base.options.capacity);
    if (!error)
        error = consolidate(kmeans);
    draw_budget(kmeans, row);
    return error;
}

/* Takes rows for as long as the summary stays lossless, and counts them in *done. */
static int add_lossless(struct kmeans *kmeans, const struct summary_batch *batch, size_t *done)
{
    struct facilities *facilities = &kmeans->base.facilities;
    const uint32_t capacity = kmeans->base.options.capacity;
    for (; *done < batch->rows.n; ++*done) {
        const struct rows row = rows_slice(batch->rows, *done, 1);
        const double weight = batch_weight(batch, *done);
        if (weight == 0)
            continue;
        const uint32_t twin = distinct_find(&kmeans->distinct, facilities, row);
        if (twin != DISTINCT_NONE)
            facilities->weights[twin] += weight;
        else if (facilities->n == capacity)
            return end_lossless(kmeans, batch->first_row + *done);
        else if (facilities_open(facilities, row, weight, capacity) != 0 ||
                 distinct_update(&kmeans->distinct, facilities) != 0)
            return -ENOMEM;
    }
    return 0;
}

/* Sets *rerouted if the pivots changed. */
static int open_facility(struct kmeans *kmeans, struct router *router,
                         const struct summary_batch *slice, size_t row, bool *rerouted)
{
    struct facilities *facilities = &kmeans->base.facilities;
    const uint32_t capacity = kmeans->base.options.capacity;
    const uint32_t n_groups = kmeans->index.pivots.n;

    int error = facilities_open(facilities, rows_slice(slice->rows, row, 1),
                                batch_weight(slice, row), capacity);
    if (!error)
        error = index_insert(&kmeans->index, facilities, capacity, router->groups[row],
                             router->points + row * facilities->dims);
    router_invalidate_after(router, row);
    *rerouted = kmeans->index.pivots.n != n_groups || facilities->n == capacity;
    if (!error && facilities->n == capacity)
        error = consolidate(kmeans);
    draw_budget(kmeans, slice->first_row + row + 1);
    return error;
}

/* Has a row join its target, or the truly nearest facility where the index is too blurred to be
 * trusted. False if the budget does not cover that. */
static bool join_with_care(struct kmeans *kmeans, struct rows row, double weight, uint32_t target)
{
    struct facilities *facilities = &kmeans->base.facilities;
    struct match match = {target,
                          .dist_sq = kernels_dist_sq(row, facilities_mean(facilities, target))};
    if (match.dist_sq > kmeans->negligible && match.dist_sq < kmeans->index.blurs[target]) {
        const struct selection all = facilities_select(facilities, NULL, facilities->n);
        match = finder_scan(row, &all);
    }
    const double price = weight * match.dist_sq;
    if (price > kmeans->budget)
        return false;
    kmeans->budget -= price;
    facilities_absorb(facilities, match.nearest, row, weight);
    return true;
}

/* Has rows join their targets from `first` on. Returns the first that needs more than that. */
static size_t join_plainly(struct kmeans *kmeans, const struct router *router,
                           const struct summary_batch *slice, size_t first)
{
    const struct facilities *facilities = &kmeans->base.facilities;
    struct absorption absorption = {
        .rows = slice->rows,
        .row_weights = slice->weights,
        .targets = router->targets,
        .means = facilities->means,
        .stride = facilities->stride,
        .weights = facilities->weights,
        .spreads = facilities->spreads,
        .blurs = kmeans->index.blurs,
        .negligible = kmeans->negligible,
        .budget = kmeans->budget,
    };
    size_t row = kernels()->absorb(&absorption, first);
    kmeans->budget = absorption.budget;
    return row;
}

/* Takes rows until the slice ends or its routes go out of date, and counts them in *taken. */
static int add_slice(struct kmeans *kmeans, struct router *router,
                     const struct summary_batch *slice, size_t *taken)
{
    int error = router_start(router, slice->rows);
    bool rerouted = false;
    size_t row = 0;
    while (!error && !rerouted && (row = join_plainly(kmeans, router, slice, row)) < router->n) {
        if (router->targets[row] == KERNEL_STALE) {
            router_refresh(router, row);
            continue;
        }
        if (!join_with_care(kmeans, rows_slice(slice->rows, row, 1), batch_weight(slice, row),
                            router->targets[row]))
            error = open_facility(kmeans, router, slice, row, &rerouted);
        row++;
    }
    *taken = row;
    return error;
}

static int add_indexed(struct kmeans *kmeans, const struct summary_batch *batch, size_t done)
{
    const size_t max_rows =
        size_max(MIN_SLICE_ROWS, size_min(MAX_SLICE_ROWS, MAX_SLICE_VALUES / batch->rows.dims));
    struct router router;
    int error = router_init(&router, &kmeans->index, size_min(max_rows, batch->rows.n - done));
    while (!error && done < batch->rows.n) {
        const size_t wanted = size_min(size_max(kmeans->slice_rows, MIN_SLICE_ROWS), max_rows);
        const struct summary_batch slice =
            batch_slice(batch, done, size_min(wanted, batch->rows.n - done));
        size_t taken;
        error = add_slice(kmeans, &router, &slice, &taken);
        kmeans->slice_rows = taken < slice.rows.n ? wanted / 2 : wanted + taken / 2;
        done += taken;
    }
    router_fini(&router);
    return error;
}

static int kmeans_add(struct summary *summary, const struct summary_batch *batch,
                      const struct assignment *decisions)
{
    (void)decisions;
    struct kmeans *kmeans = (struct kmeans *)summary;
    size_t done = 0;
    int error = kmeans_is_lossless(kmeans) ? add_lossless(kmeans, batch, &done) : 0;
    return error || done == batch->rows.n ? error : add_indexed(kmeans, batch, done);
}

/* More room makes opening cheaper at once, not only at the next consolidation. */
static void kmeans_grow(struct summary *summary, uint32_t capacity)
{
    struct kmeans *kmeans = (struct kmeans *)summary;
    const double ratio = (double)summary->options.capacity / capacity;
    kmeans->facility_cost *= ratio;
    kmeans->budget *= ratio;
}

static void kmeans_fini(struct summary *summary)
{
    struct kmeans *kmeans = (struct kmeans *)summary;
    distinct_fini(&kmeans->distinct);
    index_fini(&kmeans->index);
}

static struct summary_stats kmeans_stats(const struct summary *summary)
{
    const struct kmeans *kmeans = (const struct kmeans *)summary;
    const bool lossless = kmeans_is_lossless(kmeans);
    const size_t n_points = summary->facilities.n + kmeans->index.pivots.n;
    return (struct summary_stats){
        .lossless = lossless,
        .memory_bytes = kmeans->distinct.n_slots * sizeof(uint32_t) + index_bytes(&kmeans->index),
        .encoded_bytes = lossless ? 0 : n_points * (summary->options.dims + 1) * sizeof(float),
    };
}

static void kmeans_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct kmeans *kmeans = (const struct kmeans *)summary;
    encode_u32(encoder, kmeans_is_lossless(kmeans));
    if (kmeans_is_lossless(kmeans))
        return;
    encode_f64(encoder, kmeans->facility_cost);
    encode_f64(encoder, kmeans->negligible);
    encode_f64(encoder, kmeans->budget);
    index_encode(&kmeans->index, &summary->facilities, encoder);
}

static int kmeans_decode(struct summary *summary, struct decoder *decoder)
{
    struct kmeans *kmeans = (struct kmeans *)summary;
    const uint32_t capacity = summary->options.capacity;
    const uint32_t lossless = decode_u32(decoder);
    if (!decoder_require(decoder, lossless <= 1))
        return -EBADMSG;
    if (lossless)
        return distinct_update(&kmeans->distinct, &summary->facilities);

    kmeans->facility_cost = decode_f64(decoder);
    kmeans->negligible = decode_f64(decoder);
    kmeans->budget = decode_f64(decoder);
    if (!decoder_require(decoder, kmeans->facility_cost >= 0 && kmeans->budget >= 0 &&
                                      summary->facilities.n < capacity))
        return -EBADMSG;
    return index_decode(&kmeans->index, &summary->facilities, capacity, decoder);
}

const struct method method_kmeans = {
    .size = sizeof(struct kmeans),
    .fini = kmeans_fini,
    .add = kmeans_add,
    .grow = kmeans_grow,
    .stats = kmeans_stats,
    .encode = kmeans_encode,
    .decode = kmeans_decode,
};
