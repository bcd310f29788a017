/* Online facility location (Meyerson 2001).
 *
 * With a uniform opening cost f, a point of weight w at distance D from the nearest open facility
 * opens one where it stands, with probability w D / f, and otherwise joins that facility. Both are
 * final. The search is exact, so a point takes O(dims * facilities). For sites with costs of their
 * own, see sites.h.
 *
 * Our one departure: at capacity nothing more opens. */
#include <assert.h>
#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/score.h"
#include "engine/summary/method.h"
#include "engine/summary/sites.h"

#define WINDOW 256

struct meyerson {
    struct summary base;
    double facility_cost;
    struct sites sites; /* none where the cost is uniform */
    /* For each facility. */
    double *centers;  /* where it opened */
    double *costs_sq; /* the sum of w D^2 over its members */
    size_t room;
    struct finder finder;
    /* Sums over all rows: of w D and w D^2. */
    double cost, cost_sq;
    double opening_cost;
    bool mixed; /* a facility holds different points */
};

static int reserve(struct meyerson *meyerson)
{
    const struct facilities *facilities = &meyerson->base.facilities;
    if (meyerson->room < facilities->room &&
        (!array_resize(&meyerson->centers, facilities->room, facilities->dims * sizeof(double)) ||
         !array_resize(&meyerson->costs_sq, facilities->room, sizeof(double))))
        return -ENOMEM;
    meyerson->room = facilities->room;
    return 0;
}

static double *center_of(const struct meyerson *meyerson, size_t facility)
{
    return meyerson->centers + facility * meyerson->base.facilities.dims;
}

static double radius(const struct meyerson *meyerson, size_t facility)
{
    return radius_of(meyerson->costs_sq[facility], meyerson->base.facilities.weights[facility]);
}

/* An infinite distance stands for no facility. */
static void report(const struct meyerson *meyerson, uint32_t facility, double dist_sq,
                   const struct assignment *decisions, size_t row)
{
    if (isinf(dist_sq)) {
        decisions->labels[row] = -1;
        decisions->distances[row] = decisions->scores[row] = NAN;
        return;
    }
    const double unit =
        score_unit(radius(meyerson, facility),
                   radius_of(meyerson->cost_sq, meyerson->base.facilities.total_weight));
    decisions->labels[row] = facility;
    decisions->distances[row] = sqrt(dist_sq);
    decisions->scores[row] = score_of(sqrt(dist_sq), unit);
}

/* A few rows with their nearest open facilities. */
struct window {
    struct summary_batch batch;
    uint32_t nearest[WINDOW];
    double dist_sq[WINDOW];
};

static int window_fill(struct window *window, const struct meyerson *meyerson,
                       const struct summary_batch *batch, size_t first)
{
    window->batch = batch_slice(batch, first, size_min(WINDOW, batch->rows.n - first));
    if (meyerson->base.facilities.n > 0)
        return finder_search(&meyerson->finder, window->batch.rows,
                             &(struct matches){window->nearest, window->dist_sq, NULL});
    for (size_t i = 0; i < window->batch.rows.n; i++) {
        window->nearest[i] = 0;
        window->dist_sq[i] = INFINITY;
    }
    return 0;
}

/* Offers a new facility to the rows from `first` on. */
static void window_offer(struct window *window, const struct meyerson *meyerson, uint32_t facility,
                         size_t first)
{
    double dist_sq[WINDOW];
    const struct rows rows = rows_slice(window->batch.rows, first, window->batch.rows.n - first);
    const struct selection site = {.values = center_of(meyerson, facility),
                                   .n = rows.n,
                                   .divisors = meyerson->finder.divisors};
    kernels()->measure_pairs(rows, &site, dist_sq);
    for (size_t i = 0; i < rows.n; i++) {
        if (dist_sq[i] < window->dist_sq[first + i]) {
            window->dist_sq[first + i] = dist_sq[i];
            window->nearest[first + i] = facility;
        }
    }
}

/* What a row opens. */
struct opening {
    struct rows center; /* no rows if nothing opens */
    double cost;
};

static struct opening draw(const struct meyerson *meyerson, const struct arrival *arrival,
                           double dist_sq)
{
    const struct summary *summary = &meyerson->base;
    const struct sites *sites = &meyerson->sites;
    const struct opening none = {0};
    if (arrival->weight == 0 || summary->facilities.n == summary->capacity)
        return none;
    if (sites->n == 0) {
        const double chance = arrival->weight * sqrt(dist_sq) / meyerson->facility_cost;
        const bool opens = chance > random_uniform(summary->seed, arrival->number);
        return opens ? (struct opening){arrival->row, meyerson->facility_cost} : none;
    }
    const uint32_t site =
        sites_draw(sites, &summary->facilities, arrival, sqrt(dist_sq), summary->seed);
    const struct rows all = rows_of(sites->points, arrival->row.dims, sites->n);
    return site < sites->n ? (struct opening){rows_slice(all, site, 1), sites->costs[site]} : none;
}

static int open_facility(struct meyerson *meyerson, const struct arrival *arrival,
                         struct opening opening)
{
    struct facilities *facilities = &meyerson->base.facilities;
    const uint32_t facility = facilities->n;
    if (facilities_open(facilities, arrival, meyerson->base.capacity) != 0 ||
        reserve(meyerson) != 0)
        return -ENOMEM;
    rows_read(opening.center, 0, center_of(meyerson, facility));
    meyerson->costs_sq[facility] = 0;
    meyerson->opening_cost += opening.cost;
    return finder_append(&meyerson->finder, meyerson->centers, facilities->dims, facilities->n);
}

static int add_row(struct meyerson *meyerson, struct window *window, size_t row,
                   const struct assignment *decisions)
{
    struct facilities *facilities = &meyerson->base.facilities;
    const size_t i = row % WINDOW;
    const struct arrival arrival = batch_arrival(&window->batch, i);
    const struct opening opening = draw(meyerson, &arrival, window->dist_sq[i]);
    if (opening.center.n > 0) {
        if (open_facility(meyerson, &arrival, opening) != 0)
            return -ENOMEM;
        window->dist_sq[i] = INFINITY; /* the row is its first member, however close the others */
        window_offer(window, meyerson, facilities->n - 1, i);
    }
    const uint32_t facility = window->nearest[i];
    const double dist_sq = window->dist_sq[i];
    if (decisions) /* before joining, so that an outlier does not widen its own yardstick */
        report(meyerson, facility, dist_sq, decisions, row);
    if (arrival.weight == 0)
        return 0;
    if (opening.center.n == 0) {
        facilities_absorb(facilities, facility, &arrival);
        meyerson->mixed = meyerson->mixed || facilities_spread(facilities, facility) > 0;
    }
    meyerson->costs_sq[facility] += arrival.weight * dist_sq;
    meyerson->cost += arrival.weight * sqrt(dist_sq);
    meyerson->cost_sq += arrival.weight * dist_sq;
    return 0;
}

static int meyerson_add(struct summary *summary, const struct summary_batch *batch,
                        const struct assignment *decisions)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    struct window window;
    int error = 0;
    for (size_t row = 0; !error && row < batch->rows.n; row++) {
        if (row % WINDOW == 0)
            error = window_fill(&window, meyerson, batch, row);
        if (!error)
            error = add_row(meyerson, &window, row, decisions);
    }
    return error;
}

int summary_recall(const struct summary *summary, const struct summary_batch *batch,
                   const struct assignment *decisions)
{
    assert(summary->method == &method_facility);
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    const struct facilities *facilities = &summary->facilities;
    const int64_t *opened_at = facilities->example_rows; /* nothing is ever merged here */
    struct selection open = {
        .values = meyerson->centers, .divisors = facilities->divisors, .stride = facilities->dims};
    struct window window;
    for (size_t row = 0; row < batch->rows.n; row++) {
        const size_t i = row % WINDOW;
        if (i == 0 && window_fill(&window, meyerson, batch, row) != 0)
            return -ENOMEM;
        while (open.n < facilities->n && (uint64_t)opened_at[open.n] <= batch->first_row + row)
            open.n++;
        struct match match = {window.nearest[i], .dist_sq = window.dist_sq[i]};
        if (match.nearest >= open.n) /* it opened later */
            match = finder_scan(rows_slice(batch->rows, row, 1), &open);
        report(meyerson, match.nearest, match.dist_sq, decisions, row);
    }
    return 0;
}

int summary_model(const struct summary *summary, struct model **out)
{
    assert(summary->method == &method_facility);
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    struct model *model =
        model_new_scaled(summary->facilities.dims, summary->facilities.n, summary->scale.divisors);
    if (!model)
        return -ENOMEM;
    for (size_t i = 0; i < model->k; i++) {
        model->ids[i] = model->next_id++;
        model->weights[i] = summary->facilities.weights[i];
        model->radii[i] = radius(meyerson, i);
        memcpy(model->centers + i * model->dims, center_of(meyerson, i),
               model->dims * sizeof(double));
    }
    model->opening_cost = saturated(meyerson->opening_cost);
    model->cost = saturated(model->opening_cost + meyerson->cost);
    if (model_seal(model) != 0) {
        model_free(model);
        return -ENOMEM;
    }
    *out = model;
    return 0;
}

static int meyerson_init(struct summary *summary, const struct summary_options *options)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    meyerson->facility_cost = options->facility_cost;
    meyerson->finder.divisors = summary->facilities.divisors;
    return sites_init(&meyerson->sites, options);
}

static void meyerson_fini(struct summary *summary)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    finder_fini(&meyerson->finder);
    free(meyerson->centers);
    sites_fini(&meyerson->sites);
    free(meyerson->costs_sq);
}

static struct summary_stats meyerson_stats(const struct summary *summary)
{
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    const size_t bytes_each = (summary->facilities.dims + 1) * sizeof(double);
    return (struct summary_stats){
        .lossless = !meyerson->mixed,
        .memory_bytes =
            (meyerson->room + meyerson->sites.n) * bytes_each + finder_bytes(&meyerson->finder),
        .encoded_bytes = summary->facilities.n * bytes_each,
    };
}

static void meyerson_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    const size_t n = summary->facilities.n;
    encode_f64(encoder, meyerson->opening_cost);
    encode_f64(encoder, meyerson->cost);
    encode_f64(encoder, meyerson->cost_sq);
    encode_bytes(encoder, meyerson->costs_sq, n * sizeof(double));
    encoder_section(encoder);
    encode_bytes(encoder, meyerson->centers, n * summary->facilities.dims * sizeof(double));
}

static int meyerson_decode(struct summary *summary, struct decoder *decoder)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    const uint32_t n = summary->facilities.n, dims = summary->facilities.dims;
    if (reserve(meyerson) != 0)
        return -ENOMEM;
    meyerson->opening_cost = decode_f64(decoder);
    meyerson->cost = decode_f64(decoder);
    meyerson->cost_sq = decode_f64(decoder);
    decode_bytes(decoder, meyerson->costs_sq, n * sizeof(double));
    decode_bytes(decoder, meyerson->centers, sizeof(double) * n * dims);

    for (size_t i = 0; i < n; i++) {
        decoder_require(decoder, meyerson->costs_sq[i] >= 0);
        meyerson->mixed |= facilities_spread(&summary->facilities, i) > 0;
    }
    if (!decoder_require(decoder, meyerson->opening_cost >= 0 && meyerson->cost >= 0 &&
                                      meyerson->cost_sq >= 0 &&
                                      rows_count_valid(rows_of(meyerson->centers, dims, n)) == n))
        return -EBADMSG;
    return n ? finder_fit(&meyerson->finder, meyerson->centers, dims, n) : 0;
}

const struct method method_facility = {
    .size = sizeof(struct meyerson),
    .init = meyerson_init,
    .fini = meyerson_fini,
    .add = meyerson_add,
    .stats = meyerson_stats,
    .encode = meyerson_encode,
    .decode = meyerson_decode,
};
