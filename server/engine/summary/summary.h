/* A summary: a bounded set of weighted facilities that stands for every point added.
 *
 * It depends on the points, their order, weights and times, and the options: not on how they were
 * cut into batches, on their scalar type, on reads, or on being encoded and decoded in between.
 * No I/O; one thread at a time. An int result is 0 or a negative errno code. */
#ifndef SHOAL_ENGINE_SUMMARY_H
#define SHOAL_ENGINE_SUMMARY_H

#include "engine/base/cloud.h"
#include "engine/base/codec.h"
#include "engine/base/objective.h"
#include "engine/base/rows.h"
#include "engine/solve/model.h"

struct summary;

/* The values are stored. */
enum summary_method {
    SUMMARY_KMEANS,
    SUMMARY_FACILITY,
    SUMMARY_PHASED,
    SUMMARY_CORESET,
};

/* The values are stored. */
enum scaling {
    SCALING_NONE,
    SCALING_STANDARD, /* learned from the first rows */
    SCALING_GIVEN,
};

#define SUMMARY_MIN_CAPACITY 4
/* Smaller divisors count as this, so that no squared distance overflows. */
#define SUMMARY_MIN_DIVISOR 1e-50
/* SCALING_STANDARD learns its divisors from this many rows. */
#define SUMMARY_WARM_UP_ROWS 1024
/* A row that is older than this, against the present at its turn, carries no weight. */
#define SUMMARY_MAX_AGE_HALF_LIVES 64

/* Pointers are borrowed only during a call, and zero means absent. SUMMARY_FACILITY takes no
 * objective, half-life or SCALING_STANDARD; only SUMMARY_KMEANS takes OBJECTIVE_CENTER. */
struct summary_options {
    enum summary_method method;
    uint32_t dims;
    uint32_t capacity; /* most facilities; memory is taken as they open */
    uint64_t seed;
    enum objective objective;
    enum scaling scaling;
    const double *divisors; /* SCALING_GIVEN: dims, positive */
    double half_life;       /* in seconds; 0 never forgets */

    /* SUMMARY_FACILITY: one positive cost for opening anywhere, or sites with a positive cost each.
     */
    double facility_cost;
    uint32_t n_sites;
    const double *sites; /* n_sites x dims */
    const double *site_costs;

    /* SUMMARY_PHASED. */
    uint32_t k;         /* positive; read by summary_new only */
    double beta, gamma; /* each over 1, or 0 for the default */
    bool proof;         /* default to the constants of the proof, not to practical ones */
};

struct summary_batch {
    struct rows rows;      /* all valid, see rows_count_valid */
    const double *weights; /* NULL for ones; a row of weight 0 changes nothing */
    uint64_t first_row;    /* the number of rows[0] in its session; rises, with gaps */
    const double *times;   /* finite Unix seconds in any order; NULL if all are `time` */
    double time;
};

struct summary_stats {
    uint32_t facilities;
    bool lossless;         /* each facility is one distinct point, so any k can be answered */
    double weight;         /* as of the present */
    double present;        /* the latest time given; -INFINITY before any */
    uint32_t warm_up_left; /* SCALING_STANDARD: rows until the divisors are settled */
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

/* Takes the capacity, which may only grow, and the half-life from `options`. History is kept.
 * Errors: ENOMEM, as for summary_add. */
int summary_configure(struct summary *summary, const struct summary_options *options);

/* Adds another summary of as many dims, keeping its weight and spread. Its weights count as of its
 * own present, and `first_row` is added to the rows of its examples. The target is not of
 * SUMMARY_FACILITY; if it is scaled, or of OBJECTIVE_CENTER, so is the source.
 * Errors: ENOMEM, as for summary_add. */
int summary_merge(struct summary *summary, const struct summary *source, uint64_t first_row);

/* Those in force, until the summary next changes; NULL if it is not scaled. */
const double *summary_divisors(const struct summary *summary);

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
