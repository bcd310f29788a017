/* Merge-and-reduce (Bentley and Saxe 1980).
 *
 * Points gather in a buffer. A full buffer is a bucket of level 0, and two buckets of one level are
 * united and reduced to one of the next, as in a binary counter. The table holds the buckets one
 * after another, highest first, and then the buffer, so whatever is reduced is its tail.
 *
 * Our departures:
 * - Reducing merges the cheapest pairs instead of sampling, which conserves weight, mean and
 * spread.
 * - To stay within the capacity the counter has LEVELS bits. Its carry goes into one larger bucket
 *   at the top.
 * - A small bucket stays larger than its size rather than make a merge that is dearer than the top
 *   bucket's: it may hold more clusters than that. */
#include <errno.h>

#include "engine/base/array.h"
#include "engine/summary/method.h"
#include "engine/summary/table.h"
#include "engine/summary/ward.h"

#define LEVELS 2
/* The top bucket has KEPT_SHARE of the capacity; the others and the buffer share the rest. */
#define BUCKET_SHARE ((1 - KEPT_SHARE) / (LEVELS + 1))

struct coreset {
    struct summary base;
    double ceiling;           /* the cost of the dearest merge into the top bucket */
    uint32_t top;             /* facilities in the top bucket */
    uint32_t buckets[LEVELS]; /* and at each level; 0 where there is no bucket */
};

static uint64_t buffer_start(const struct coreset *coreset)
{
    uint64_t start = coreset->top;
    for (size_t level = 0; level < LEVELS; level++)
        start += coreset->buckets[level];
    return start;
}

static int reduce_tail(struct summary *summary, uint32_t first, uint32_t goal, double ceiling,
                       double *dearest)
{
    const struct reduction reduction = {goal, ceiling, decay_stale(&summary->decay)};
    struct facilities tail = table_tail(&summary->facilities, first);
    struct index index = {0};
    int error = index_build(&index, &tail, tail.n);
    if (!error)
        error = ward_reduce(&tail, &index, reduction, dearest);
    index_fini(&index);
    summary->facilities.n = first + tail.n;
    return error;
}

static void gather_at_top(struct coreset *coreset)
{
    coreset->top = coreset->base.facilities.n;
    memset(coreset->buckets, 0, sizeof coreset->buckets);
}

static int coreset_adopt(struct summary *summary, uint32_t goal, uint64_t row)
{
    (void)row;
    struct coreset *coreset = (struct coreset *)summary;
    int error = reduce_tail(summary, 0, goal, INFINITY, &coreset->ceiling);
    gather_at_top(coreset);
    return error;
}

static int flush(struct coreset *coreset, uint32_t bucket_size)
{
    struct summary *summary = &coreset->base;
    uint32_t first = (uint32_t)buffer_start(coreset), level = 0;
    for (; level < LEVELS && coreset->buckets[level] > 0; level++) {
        first -= coreset->buckets[level];
        coreset->buckets[level] = 0;
    }
    if (level == LEVELS || summary->facilities.n == summary->capacity)
        return coreset_adopt(summary, (uint32_t)(KEPT_SHARE * summary->capacity), 0);
    double dearest;
    int error =
        level > 0 ? reduce_tail(summary, first, bucket_size, coreset->ceiling, &dearest) : 0;
    coreset->buckets[level] = summary->facilities.n - first;
    return error;
}

static int coreset_add(struct summary *summary, const struct summary_batch *batch,
                       const struct assignment *decisions)
{
    (void)decisions;
    struct coreset *coreset = (struct coreset *)summary;
    struct facilities *facilities = &summary->facilities;
    const uint32_t bucket_size = (uint32_t)fmax(1, BUCKET_SHARE * summary->capacity);
    int error = 0;
    for (size_t row = 0; !error && row < batch->rows.n; row++) {
        const struct arrival arrival = batch_arrival(batch, row);
        if (arrival.weight == 0)
            continue;
        error = facilities_open(facilities, &arrival, summary->capacity);
        if (!error && (facilities->n - buffer_start(coreset) >= bucket_size ||
                       facilities->n == summary->capacity))
            error = flush(coreset, bucket_size);
    }
    return error;
}

/* Once facilities have been dropped or rescaled, all that are left count as the top bucket. */
static int coreset_revise(struct summary *summary, struct revision revision)
{
    struct coreset *coreset = (struct coreset *)summary;
    if (revision.rearranged) {
        gather_at_top(coreset);
        coreset->ceiling = 0;
    }
    return 0;
}

static struct summary_stats coreset_stats(const struct summary *summary)
{
    (void)summary;
    return (struct summary_stats){0};
}

static void coreset_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct coreset *coreset = (const struct coreset *)summary;
    if (summary->verbatim)
        return;
    encode_f64(encoder, coreset->ceiling);
    encode_u32(encoder, coreset->top);
    encode_bytes(encoder, coreset->buckets, sizeof coreset->buckets);
}

static int coreset_decode(struct summary *summary, struct decoder *decoder)
{
    struct coreset *coreset = (struct coreset *)summary;
    if (summary->verbatim)
        return 0;
    coreset->ceiling = decode_f64(decoder);
    coreset->top = decode_u32(decoder);
    decode_bytes(decoder, coreset->buckets, sizeof coreset->buckets);
    decoder_require(decoder, coreset->ceiling >= 0);
    return decoder_require(decoder, buffer_start(coreset) <= summary->facilities.n) ? 0 : -EBADMSG;
}

const struct method method_coreset = {
    .size = sizeof(struct coreset),
    .adopt = coreset_adopt,
    .add = coreset_add,
    .revise = coreset_revise,
    .stats = coreset_stats,
    .encode = coreset_encode,
    .decode = coreset_decode,
};
