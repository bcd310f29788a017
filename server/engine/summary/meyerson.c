/* Online facility location (Meyerson 2001), with a uniform opening cost f.
 *
 * A point of weight w at distance D from the nearest open facility opens one where it stands, with
 * probability w D / f, and otherwise joins that facility. Both are final. The search is exact, so a
 * point takes O(dims * facilities).
 *
 * Our one departure: at capacity nothing more opens. */
#include <assert.h>
#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/solve/score.h"
#include "engine/summary/method.h"

#define WINDOW 256

struct meyerson {
    struct summary base;
    /* For each facility. */
    double *sites;       /* the point that opened it */
    uint64_t *opened_at; /* that point's row; rising */
    double *costs_sq;    /* the sum of w D^2 over its members */
    size_t room;
    struct finder finder;
    /* Sums over all rows: of w, w D and w D^2. */
    double weight, cost, cost_sq;
};

static int reserve(struct meyerson *meyerson)
{
    const struct facilities *facilities = &meyerson->base.facilities;
    if (meyerson->room < facilities->room &&
        (!array_resize(&meyerson->sites, facilities->room, facilities->dims * sizeof(double)) ||
         !array_resize(&meyerson->opened_at, facilities->room, sizeof(uint64_t)) ||
         !array_resize(&meyerson->costs_sq, facilities->room, sizeof(double))))
        return -ENOMEM;
    meyerson->room = facilities->room;
    return 0;
}

static double *site_of(const struct meyerson *meyerson, size_t facility)
{
    return meyerson->sites + facility * meyerson->base.options.dims;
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
        score_unit(radius(meyerson, facility), radius_of(meyerson->cost_sq, meyerson->weight));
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
    const struct selection site = {.values = site_of(meyerson, facility), .stride = 0, .n = rows.n};
    kernels()->measure_pairs(rows, &site, dist_sq);
    for (size_t i = 0; i < rows.n; i++) {
        if (dist_sq[i] < window->dist_sq[first + i]) {
            window->dist_sq[first + i] = dist_sq[i];
            window->nearest[first + i] = facility;
        }
    }
}

static bool opens(const struct meyerson *meyerson, const struct window *window, size_t i)
{
    const struct summary_options *options = &meyerson->base.options;
    const double weight = batch_weight(&window->batch, i);
    return weight > 0 && meyerson->base.facilities.n < options->capacity &&
           weight * sqrt(window->dist_sq[i]) / options->facility_cost >
               random_uniform(options->seed, window->batch.first_row + i);
}

static int open_facility(struct meyerson *meyerson, struct window *window, size_t i)
{
    struct facilities *facilities = &meyerson->base.facilities;
    const struct rows row = rows_slice(window->batch.rows, i, 1);
    const double weight = batch_weight(&window->batch, i);
    const uint32_t facility = facilities->n;
    if (facilities_open(facilities, row, weight, meyerson->base.options.capacity) != 0 ||
        reserve(meyerson) != 0)
        return -ENOMEM;

    rows_read(row, 0, site_of(meyerson, facility));
    meyerson->opened_at[facility] = window->batch.first_row + i;
    meyerson->costs_sq[facility] = 0;
    meyerson->weight += weight;
    window_offer(window, meyerson, facility, i);
    return finder_append(&meyerson->finder, meyerson->sites, facilities->dims, facilities->n);
}

static void join(struct meyerson *meyerson, const struct window *window, size_t i)
{
    const double weight = batch_weight(&window->batch, i), dist_sq = window->dist_sq[i];
    if (weight == 0)
        return;
    facilities_absorb(&meyerson->base.facilities, window->nearest[i],
                      rows_slice(window->batch.rows, i, 1), weight);
    meyerson->costs_sq[window->nearest[i]] += weight * dist_sq;
    meyerson->weight += weight;
    meyerson->cost += weight * sqrt(dist_sq);
    meyerson->cost_sq += weight * dist_sq;
}

static int meyerson_add(struct summary *summary, const struct summary_batch *batch,
                        const struct assignment *decisions)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    struct window window;
    for (size_t row = 0; row < batch->rows.n; row++) {
        const size_t i = row % WINDOW;
        if (i == 0 && window_fill(&window, meyerson, batch, row) != 0)
            return -ENOMEM;
        const bool opening = opens(meyerson, &window, i);
        if (opening && open_facility(meyerson, &window, i) != 0)
            return -ENOMEM;
        if (decisions) /* before joining, so that an outlier does not widen its own yardstick */
            report(meyerson, window.nearest[i], window.dist_sq[i], decisions, row);
        if (!opening)
            join(meyerson, &window, i);
    }
    return 0;
}

int summary_recall(const struct summary *summary, const struct summary_batch *batch,
                   const struct assignment *decisions)
{
    assert(summary->method == &method_facility);
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    struct selection open = {.values = meyerson->sites, .stride = summary->options.dims};
    struct window window;
    for (size_t row = 0; row < batch->rows.n; row++) {
        const size_t i = row % WINDOW;
        if (i == 0 && window_fill(&window, meyerson, batch, row) != 0)
            return -ENOMEM;
        while (open.n < summary->facilities.n &&
               meyerson->opened_at[open.n] <= batch->first_row + row)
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
    struct model *model = model_new(summary->options.dims, summary->facilities.n);
    if (!model)
        return -ENOMEM;
    for (size_t i = 0; i < model->k; i++) {
        model->ids[i] = model->next_id++;
        model->weights[i] = summary->facilities.weights[i];
        model->radii[i] = radius(meyerson, i);
        memcpy(model->centers + i * model->dims, site_of(meyerson, i),
               model->dims * sizeof(double));
    }
    model->opening_cost = saturated(model->k * summary->options.facility_cost);
    model->cost = saturated(model->opening_cost + meyerson->cost);
    if (model_seal(model) != 0) {
        model_free(model);
        return -ENOMEM;
    }
    *out = model;
    return 0;
}

static void meyerson_fini(struct summary *summary)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    finder_fini(&meyerson->finder);
    free(meyerson->sites);
    free(meyerson->opened_at);
    free(meyerson->costs_sq);
}

static struct summary_stats meyerson_stats(const struct summary *summary)
{
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    const size_t bytes_each = (summary->options.dims + 2) * sizeof(double);
    return (struct summary_stats){
        .lossless = meyerson->cost == 0,
        .memory_bytes = meyerson->room * bytes_each + finder_bytes(&meyerson->finder),
        .encoded_bytes = summary->facilities.n * bytes_each,
    };
}

static void meyerson_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct meyerson *meyerson = (const struct meyerson *)summary;
    const size_t n = summary->facilities.n;
    encode_f64(encoder, meyerson->weight);
    encode_f64(encoder, meyerson->cost);
    encode_f64(encoder, meyerson->cost_sq);
    encode_bytes(encoder, meyerson->costs_sq, n * sizeof(double));
    encode_bytes(encoder, meyerson->opened_at, n * sizeof(uint64_t));
    encoder_section(encoder);
    encode_bytes(encoder, meyerson->sites, n * summary->options.dims * sizeof(double));
}

static int meyerson_decode(struct summary *summary, struct decoder *decoder)
{
    struct meyerson *meyerson = (struct meyerson *)summary;
    const uint32_t n = summary->facilities.n, dims = summary->options.dims;
    if (reserve(meyerson) != 0)
        return -ENOMEM;
    meyerson->weight = decode_f64(decoder);
    meyerson->cost = decode_f64(decoder);
    meyerson->cost_sq = decode_f64(decoder);
    decode_bytes(decoder, meyerson->costs_sq, n * sizeof(double));
    decode_bytes(decoder, meyerson->opened_at, n * sizeof(uint64_t));
    decode_bytes(decoder, meyerson->sites, sizeof(double) * n * dims);

    for (size_t i = 0; i < n; i++)
        decoder_require(decoder, meyerson->costs_sq[i] >= 0);
    if (!decoder_require(decoder, meyerson->weight >= 0 && meyerson->cost >= 0 &&
                                      meyerson->cost_sq >= 0 &&
                                      rows_count_valid(rows_of(meyerson->sites, dims, n)) == n))
        return -EBADMSG;
    return n ? finder_fit(&meyerson->finder, meyerson->sites, dims, n) : 0;
}

const struct method method_facility = {
    .size = sizeof(struct meyerson),
    .fini = meyerson_fini,
    .add = meyerson_add,
    .stats = meyerson_stats,
    .encode = meyerson_encode,
    .decode = meyerson_decode,
};
