/* A model: centers with lasting ids, ready to answer nearest-center queries exactly.
 * Once built it never changes, so any number of threads may share it.
 * An int result is 0 or a negative errno code. */
#ifndef SHOAL_ENGINE_MODEL_H
#define SHOAL_ENGINE_MODEL_H

#include <stddef.h>
#include <stdint.h>

#include "engine/base/cloud.h"
#include "engine/base/codec.h"
#include "engine/base/objective.h"
#include "engine/base/rows.h"
#include "engine/search/sieve.h"

#define MODEL_MAX_CURVE 32

/* Centers are in the user's units; distances, radii and costs in scaled units. */
struct model {
    uint32_t dims;
    uint32_t k;      /* may be 0 */
    int64_t *ids;    /* rising */
    int64_t next_id; /* above every id that this model or its forerunners used */
    double *centers; /* k x dims */
    double *weights;
    double *radii;    /* root mean square distance of a cluster's points */
    double *divisors; /* dims; NULL if unscaled */
    enum objective objective;
    double cost;         /* by objective: the sum of w D^2, the sum of w D, or the largest D */
    double opening_cost; /* facility location only: the part of `cost` paid for opening */
    uint32_t n_curve;    /* 0 unless k was automatic */
    double curve[MODEL_MAX_CURVE]; /* the cost at k = 1 .. n_curve, never rising */

    /* Private, derived by model_seal. */
    struct finder finder;
    struct sieve sieve;
    double *score_units; /* each radius, with its floor */
    bool lacks_radii;    /* a unit is 0 even so */
};

/* One entry for each row, in arrays that the caller provides. */
struct assignment {
    int64_t *labels;   /* ids */
    double *distances; /* not squared */
    double *scores;    /* distance over the cluster's radius, always finite */
};

/* A model is built in three steps: model_new (zeroed; NULL if out of memory), filling in the public
 * members, and model_seal. Errors: ENOMEM, after which the model can only be freed. */
struct model *model_new(uint32_t dims, uint32_t k);
/* Takes a copy of `divisors`, which may be NULL. */
struct model *model_new_scaled(uint32_t dims, uint32_t k, const double *divisors);
int model_seal(struct model *model);
/* Accepts NULL. */
void model_free(struct model *model);

size_t model_bytes(const struct model *model);

/* Exact in double; a tie goes to the lowest id. Needs k > 0 and valid rows. Errors: ENOMEM. */
int model_assign(const struct model *model, struct rows rows, const struct assignment *out);

#define MODEL_MATCH_ROWS SIEVE_MAX_ROWS

struct model_matches {
    uint32_t nearest[MODEL_MATCH_ROWS]; /* indices, not ids */
    double dist_sq[MODEL_MATCH_ROWS];
};

/* The search behind model_assign, for up to MODEL_MATCH_ROWS rows. Errors: ENOMEM. */
int model_match(const struct model *model, struct rows rows, struct model_matches *out);

/* The `top` nearest centers of each row, nearest first, as n x top arrays. The first is that of
 * model_assign. Needs 0 < top <= k. Errors: ENOMEM. */
int model_rank(const struct model *model, struct rows rows, uint32_t top, int64_t *labels,
               double *distances);

/* Each field's share of the squared distance from a row to the center with its label, as an
 * n x dims array. A row's shares sum to 1, or are all 0 at distance 0 or for an unknown label. */
void model_explain(const struct model *model, struct rows rows, const int64_t *labels,
                   double *shares);

/* For the i-th cluster, counts[i] <= n indices of the cloud's examples that the model assigns to
 * it, from picks[i * n] on, nearest the center first. Errors: ENOMEM. */
int model_examples(const struct model *model, const struct cloud *cloud, uint32_t n,
                   uint32_t *counts, uint32_t *picks);

/* A copy with lasting ids, in order of id. Each center of `previous`, which may be NULL, goes to
 * its nearest new center, and a new center takes the id of the closest that came. The others get
 * ids never used before, heaviest first, as all do if `previous` has other dims. Errors: ENOMEM. */
int model_renumber(const struct model *model, const struct model *previous, struct model **out);

void model_encode(const struct model *model, struct encoder *encoder);
/* Errors: EBADMSG, ENOMEM. */
int model_decode(struct decoder *decoder, struct model **out);

#endif
