/* A batch is cut into runs wherever the landmark moves or the scale is reviewed. Those rows are
 * fixed by the stream alone, and within a run a method sees one scale and plain weights. */
#include "engine/summary/summary.h"

#include <assert.h>
#include <errno.h>

#include "engine/base/array.h"
#include "engine/summary/method.h"
#include "engine/summary/table.h"

#define MAX_DECAYING_RUN 8192

static const struct method *method_for(const struct summary_options *options)
{
    static const struct method *const methods[] = {
        [SUMMARY_KMEANS] = &method_kmeans,
        [SUMMARY_FACILITY] = &method_facility,
        [SUMMARY_PHASED] = &method_phased,
        [SUMMARY_CORESET] = &method_coreset,
    };
    return options->objective == OBJECTIVE_CENTER ? &method_center : methods[options->method];
}

int summary_new(const struct summary_options *options, struct summary **out)
{
    assert(options->dims > 0 && options->capacity >= SUMMARY_MIN_CAPACITY);
    const struct method *method = method_for(options);
    struct summary *summary = calloc(1, method->size);
    if (!summary)
        return -ENOMEM;
    *summary = (struct summary){
        .method = method,
        .capacity = options->capacity,
        .seed = options->seed,
        .decay = {options->half_life, -INFINITY, -INFINITY},
        .verbatim = method->adopt != NULL,
    };
    int error = scale_init(&summary->scale, options);
    table_init(&summary->facilities, options->dims, options->objective, &summary->scale,
               options->half_life > 0);
    if (!error && method->init)
        error = method->init(summary, options);
    if (error)
        summary_free(summary);
    else
        *out = summary;
    return error;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    if (summary->method->fini)
        summary->method->fini(summary);
    distinct_fini(&summary->distinct);
    table_fini(&summary->facilities);
    scale_fini(&summary->scale);
    free(summary);
}

int summary_hand_over(struct summary *summary, uint32_t goal, uint64_t row)
{
    summary->verbatim = false;
    distinct_fini(&summary->distinct);
    return summary->method->adopt(summary, goal, row);
}

static int revise(struct summary *summary, struct revision revision)
{
    if (summary->verbatim || !summary->method->revise)
        return 0;
    return summary->method->revise(summary, revision);
}

int summary_advance(struct summary *summary, double time)
{
    struct facilities *facilities = &summary->facilities;
    const uint32_t before = facilities->n;
    decay_advance(&summary->decay, facilities, time);
    summary->verbatim |= facilities->n == 0;
    if (summary->verbatim && facilities->n < before) {
        distinct_fini(&summary->distinct);
        return distinct_update(&summary->distinct, facilities);
    }
    return revise(summary,
                  (struct revision){1, 1, .rearranged = facilities->n < before, .aged = true});
}

static int review_scale(struct summary *summary)
{
    double stretch = 0;
    int error =
        summary->facilities.n ? scale_review(&summary->scale, &summary->facilities, &stretch) : 0;
    if (error || stretch == 0)
        return error;
    return revise(summary, (struct revision){stretch, 1, .rearranged = true});
}

/* Takes rows for as long as the summary stays verbatim, and counts them in *done. */
static int add_verbatim(struct summary *summary, const struct summary_batch *batch, size_t *done)
{
    struct facilities *facilities = &summary->facilities;
    for (; *done < batch->rows.n; ++*done) {
        const struct arrival arrival = batch_arrival(batch, *done);
        if (arrival.weight == 0)
            continue;
        const uint32_t twin = distinct_find(&summary->distinct, facilities, arrival.row);
        if (twin != DISTINCT_NONE)
            facilities_repeat(facilities, twin, &arrival);
        else if (facilities->n == summary->capacity)
            return summary_hand_over(summary, (uint32_t)(KEPT_SHARE * summary->capacity),
                                     arrival.number);
        else if (facilities_open(facilities, &arrival, summary->capacity) != 0 ||
                 distinct_update(&summary->distinct, facilities) != 0)
            return -ENOMEM;
    }
    return 0;
}

/* `decayed` has room for the run's weights, if there is a half-life. */
static int add_run(struct summary *summary, struct summary_batch run, double *decayed)
{
    if (decayed) {
        decay_weigh(&summary->decay, &run, decayed);
        run.weights = decayed;
    }
    size_t done = 0;
    int error = summary->verbatim ? add_verbatim(summary, &run, &done) : 0;
    if (error || done == run.rows.n)
        return error;
    const struct summary_batch rest = batch_slice(&run, done, run.rows.n - done);
    return summary->method->add(summary, &rest, NULL);
}

static size_t count_weighted(const struct summary_batch *batch)
{
    size_t count = batch->rows.n;
    for (size_t row = 0; batch->weights && row < batch->rows.n; row++)
        count -= batch->weights[row] == 0;
    return count;
}

/* Takes the next run, or moves the landmark so that there is one. Counts its rows in *done. */
static int add_next(struct summary *summary, const struct summary_batch *batch, double *decayed,
                    size_t *done)
{
    const bool learning = summary->scale.scaling == SCALING_STANDARD;
    const uint64_t to_review = learning ? scale_rows_to_review(&summary->scale) : UINT64_MAX;
    const size_t most = size_min(to_review, decayed ? MAX_DECAYING_RUN : SIZE_MAX);
    struct summary_batch run = batch_slice(batch, *done, size_min(most, batch->rows.n - *done));
    run.rows.n = decay_admit(&summary->decay, &run);
    if (run.rows.n == 0)
        return summary_advance(summary, batch_time(batch, *done));

    *done += run.rows.n;
    int error = add_run(summary, run, decayed);
    if (error || !learning)
        return error;
    const size_t counted = count_weighted(&run);
    scale_count(&summary->scale, counted);
    return counted == to_review ? review_scale(summary) : 0;
}

int summary_add(struct summary *summary, const struct summary_batch *batch,
                const struct assignment *decisions)
{
    if (batch->rows.n == 0)
        return 0;
    assert(batch->rows.dims == summary->facilities.dims);
    if (summary->method == &method_facility) { /* which neither forgets nor learns a scale */
        decay_admit(&summary->decay, batch);
        return summary->method->add(summary, batch, decisions);
    }

    double *decayed = NULL;
    if (summary->decay.half_life > 0 &&
        !array_resize(&decayed, size_min(batch->rows.n, MAX_DECAYING_RUN), sizeof(double)))
        return -ENOMEM;
    int error = 0;
    for (size_t done = 0; !error && done < batch->rows.n;)
        error = add_next(summary, batch, decayed, &done);
    free(decayed);
    return error;
}

static double present_factor(const struct summary *summary)
{
    return decay_between(&summary->decay, summary->decay.landmark, summary->decay.present);
}

static int change_half_life(struct summary *summary, double half_life)
{
    struct decay *decay = &summary->decay;
    facilities_reweigh(&summary->facilities, 0, present_factor(summary));
    decay_restamp(&summary->facilities, 0, decay, half_life);
    decay->landmark = decay->present;
    decay->half_life = half_life;
    return table_set_timed(&summary->facilities, half_life > 0, decay->present);
}

int summary_configure(struct summary *summary, const struct summary_options *options)
{
    assert(options->capacity >= summary->capacity);
    int error = 0;
    if (options->half_life != summary->decay.half_life)
        error = change_half_life(summary, options->half_life);
    if (error || options->capacity == summary->capacity)
        return error;
    const double ratio = (double)summary->capacity / options->capacity;
    summary->capacity = options->capacity;
    return revise(summary, (struct revision){.stretch = 1, .crowding = ratio});
}

const double *summary_divisors(const struct summary *summary)
{
    return summary->scale.divisors;
}

struct summary_stats summary_stats(const struct summary *summary)
{
    const struct facilities *facilities = &summary->facilities;
    struct summary_stats stats = summary->method->stats(summary);
    stats.facilities = facilities->n;
    stats.lossless |= summary->verbatim;
    stats.weight = facilities->total_weight * present_factor(summary);
    stats.present = summary->decay.present;
    stats.warm_up_left = scale_warm_up_left(&summary->scale);
    stats.memory_bytes += summary->method->size + table_bytes(facilities) +
                          scale_bytes(&summary->scale) +
                          summary->distinct.n_slots * sizeof(uint32_t);
    stats.encoded_bytes += table_encoded_bytes(facilities) + scale_bytes(&summary->scale) + 64;
    return stats;
}

int summary_cloud(const struct summary *summary, struct cloud **out)
{
    const double faded = decay_faded(&summary->decay, &summary->facilities, -INFINITY);
    return table_cloud(&summary->facilities, faded, present_factor(summary), out);
}

void summary_encode(const struct summary *summary, struct encoder *encoder)
{
    encode_u32(encoder, summary->verbatim);
    encode_f64(encoder, summary->decay.landmark);
    encode_f64(encoder, summary->decay.present);
    scale_encode(&summary->scale, encoder);
    table_encode(&summary->facilities, encoder);
    encoder_section(encoder);
    summary->method->encode(summary, encoder);
}

static int decode_common(struct summary *summary, struct decoder *decoder)
{
    struct decay *decay = &summary->decay;
    const struct facilities *facilities = &summary->facilities;
    const uint32_t verbatim = decode_u32(decoder);
    decoder_require(decoder, verbatim <= summary->verbatim);
    summary->verbatim = verbatim;
    decay->landmark = decode_f64(decoder);
    decay->present = decode_f64(decoder);
    scale_decode(&summary->scale, decoder);
    int error = table_decode(&summary->facilities, summary->capacity, decoder);
    if (error)
        return error;

    decoder_require(decoder, decay->landmark <= decay->present && decay->present < INFINITY);
    if (facilities->n > 0)
        decoder_require(decoder, isfinite(facilities->timed ? decay->landmark : decay->present));
    for (size_t i = 0; facilities->timed && i < facilities->n; i++)
        decoder_require(decoder, facilities->times[i] <= decay->present);
    if (!verbatim && summary->method->adopt)
        decoder_require(decoder, facilities->n > 0 && facilities->n < summary->capacity);
    if (decoder->failed)
        return -EBADMSG;
    return verbatim ? distinct_update(&summary->distinct, facilities) : 0;
}

int summary_decode(const struct summary_options *options, struct decoder *decoder,
                   struct summary **out)
{
    struct summary *summary = NULL;
    int error = summary_new(options, &summary);
    if (!error)
        error = decode_common(summary, decoder);
    if (!error)
        error = summary->method->decode(summary, decoder);
    if (error)
        summary_free(summary);
    else
        *out = summary;
    return error;
}
