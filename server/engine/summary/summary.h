/* A summary: a bounded set of weighted facilities that stands for every point added.
 *
 * It depends on the points, their order and weights, and the options: not on how they were cut
 * into batches, on their scalar type, on reads, or on being encoded and decoded in between.
 * No I/O; one thread at a time. An int result is 0 or a negative errno code. */
#ifndef SHOAL_ENGINE_SUMMARY_H
#define SHOAL_ENGINE_SUMMARY_H

#include "engine/base/cloud.h"
#include "engine/base/codec.h"
#include "engine/base/rows.h"
#include "engine/solve/model.h"

struct summary;

/* The values are stored. */
enum summary_method {
    SUMMARY_KMEANS,
    SUMMARY_FACILITY,
};

#define SUMMARY_MIN_CAPACITY 4

struct summary_options {
    enum summary_method method;
    uint32_t dims;
    uint32_t capacity; /* most facilities; memory is taken as they open */
    uint64_t seed;
    double facility_cost; /* SUMMARY_FACILITY: positive */
};

struct summary_batch {
    struct rows rows;      /* all valid, see rows_count_valid */
    const double *weights; /* NULL for ones; a row of weight 0 changes nothing */
    uint64_t first_row;    /* the number of rows[0] in its session; rises, with gaps */
};

struct summary_stats {
    uint32_t facilities;
    bool lossless; /* each facility is one distinct point */
    size_t memory_bytes;
    size_t encoded_bytes; /* about what summary_encode would write */
};

/* On success the caller owns *out. Errors: ENOMEM. */
int summary_new(const struct summary_options *options, struct summary **out);
/* Accepts NULL. */
void summary_free(struct summary *summary);

/* `decisions` is NULL or, for SUMMARY_FACILITY, receives each row's label, which is final.
 * Errors: ENOMEM, after which the summary can only be freed. */
int summary_add(struct summary *summary, const struct summary_batch *batch,
                const struct assignment *decisions);

/* SUMMARY_FACILITY: the labels and distances that summary_add gave this batch earlier.
 * Errors: ENOMEM. */
int summary_recall(const struct summary *summary, const struct summary_batch *batch,
                   const struct assignment *decisions);

/* Raises the capacity. Errors: ENOMEM, as for summary_add. */
int summary_grow(struct summary *summary, uint32_t capacity);

/* Takes constant time. */
struct summary_stats summary_stats(const struct summary *summary);

/* A copy of the facilities, which the caller owns. Errors: ENOMEM. */
int summary_cloud(const struct summary *summary, struct cloud **out);

/* SUMMARY_FACILITY: the open facilities as a model, with ids in order of opening. Its cost is the
 * opening costs plus the weighted distances. The caller owns *out. Errors: ENOMEM. */
int summary_model(const struct summary *summary, struct model **out);

/* The options are not encoded: decoding takes those in force when the summary was encoded.
 * Errors: EBADMSG, ENOMEM. */
void summary_encode(const struct summary *summary, struct encoder *encoder);
int summary_decode(const struct summary_options *options, struct decoder *decoder,
                   struct summary **out);

#endif
