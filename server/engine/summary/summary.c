#include "engine/summary/summary.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>

#include "engine/summary/method.h"

static const struct method *const methods[] = {
    [SUMMARY_KMEANS] = &method_kmeans,
    [SUMMARY_FACILITY] = &method_facility,
};

int summary_new(const struct summary_options *options, struct summary **out)
{
    assert(options->dims > 0 && options->capacity >= SUMMARY_MIN_CAPACITY);
    const struct method *method = methods[options->method];
    struct summary *summary = calloc(1, method->size);
    if (!summary)
        return -ENOMEM;
    summary->method = method;
    summary->options = *options;
    facilities_init(&summary->facilities, options->dims);
    *out = summary;
    return 0;
}

void summary_free(struct summary *summary)
{
    if (!summary)
        return;
    summary->method->fini(summary);
    facilities_fini(&summary->facilities);
    free(summary);
}

int summary_add(struct summary *summary, const struct summary_batch *batch,
                const struct assignment *decisions)
{
    assert(batch->rows.n == 0 || batch->rows.dims == summary->options.dims);
    return summary->method->add(summary, batch, decisions);
}

int summary_grow(struct summary *summary, uint32_t capacity)
{
    assert(capacity >= summary->options.capacity);
    if (summary->method->grow)
        summary->method->grow(summary, capacity);
    summary->options.capacity = capacity;
    return 0;
}

struct summary_stats summary_stats(const struct summary *summary)
{
    const struct facilities *facilities = &summary->facilities;
    struct summary_stats stats = summary->method->stats(summary);
    stats.facilities = facilities->n;
    stats.memory_bytes += summary->method->size + facilities_bytes(facilities);
    stats.encoded_bytes += sizeof(double) * facilities->n * (facilities->dims + 2) + 32;
    return stats;
}

int summary_cloud(const struct summary *summary, struct cloud **out)
{
    return facilities_cloud(&summary->facilities, out);
}

void summary_encode(const struct summary *summary, struct encoder *encoder)
{
    facilities_encode(&summary->facilities, encoder);
    summary->method->encode(summary, encoder);
}

int summary_decode(const struct summary_options *options, struct decoder *decoder,
                   struct summary **out)
{
    struct summary *summary = NULL;
    int error = summary_new(options, &summary);
    if (!error)
        error = facilities_decode(&summary->facilities, options->capacity, decoder);
    if (!error)
        error = summary->method->decode(summary, decoder);
    if (error)
        summary_free(summary);
    else
        *out = summary;
    return error;
}
