/* A model: centers with lasting ids, ready to answer nearest-center queries exactly.
 * Once built it never changes, so any number of threads may share it.
 * An int result is 0 or a negative errno code. */
#ifndef SHOAL_ENGINE_MODEL_H
#define SHOAL_ENGINE_MODEL_H

#include <stddef.h>
#include <stdint.h>

#include "engine/base/codec.h"
#include "engine/base/rows.h"
#include "engine/search/finder.h"

struct model {
    uint32_t dims;
    uint32_t k;      /* may be 0 */
    int64_t *ids;    /* rising */
    int64_t next_id; /* above every id that this model or its forerunners used */
    double *centers; /* k x dims */
    double *weights;
    double *radii; /* root mean square distance of a cluster's points */
    double cost;
    double opening_cost; /* facility location only: the part of `cost` paid for opening */

    /* Private, derived by model_seal. */
    struct finder finder;
    double *score_units; /* each radius, with its floor */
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
int model_seal(struct model *model);
/* Accepts NULL. */
void model_free(struct model *model);

/* Exact in double; a tie goes to the lowest id. Needs k > 0 and valid rows. Errors: ENOMEM. */
int model_assign(const struct model *model, struct rows rows, const struct assignment *out);

void model_encode(const struct model *model, struct encoder *encoder);
/* Errors: EBADMSG, ENOMEM. */
int model_decode(struct decoder *decoder, struct model **out);

#endif
