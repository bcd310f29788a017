/* A call's points, sorted into a matrix of good rows and a fault for each of the others. */
#ifndef SHOAL_SESSIONS_BATCH_H
#define SHOAL_SESSIONS_BATCH_H

#include "engine/base/codec.h"
#include "engine/base/rows.h"
#include "sessions/fault.h"
#include "sessions/settings.h"

#define BATCH_MAX_IGNORED 32

/* Starts zeroed. It may borrow from the call's frame. */
struct batch {
    size_t n;         /* rows as sent */
    uint32_t *faults; /* one for each of those; NULL if all are good */
    struct rows rows; /* the good ones */
    double *weights;  /* theirs; NULL for ones */
    void *owned;      /* rows.values, unless they are borrowed */

    uint32_t width; /* that a row had to have */
    bool packed;
    bool narrow; /* packed in less than double precision */
    unsigned n_ignored;
    struct text ignored[BATCH_MAX_IGNORED]; /* numeric keys and columns that are no field */
};

void batch_fini(struct batch *batch);

/* False if memory runs out. */
bool batch_reject(struct batch *batch, size_t row, uint32_t fault);

static inline size_t batch_rejected(const struct batch *batch)
{
    return batch->n - batch->rows.n;
}

/* Takes the `weights` option of a batch that points_read has filled.
 * Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int batch_read_weights(struct batch *batch, const msgpack_object *weights, struct error *error);

/* Identifies the content, however a client orders its maps. Take it before batch_screen, so that
 * it does not depend on settings that can change. */
uint64_t batch_checksum(const struct batch *batch);

/* Rejects the rows whose values or weights are unfit. Errors: SHOAL_EBUSY. */
int batch_screen(struct batch *batch, struct error *error);

/* Good rows that were sent next to each other. Starts zeroed. */
struct run {
    size_t row;   /* the first, among the rows as sent */
    size_t index; /* the same, in batch->rows */
    size_t n;
};

bool batch_next_run(const struct batch *batch, struct run *run);

/* Only what batch_screen left: the counts, faults, rows and weights. */
size_t batch_encoded_size(const struct batch *batch);
void batch_encode(const struct batch *batch, struct encoder *encoder);
/* The rows are borrowed from the decoder. Errors: -EBADMSG, -ENOMEM. */
int batch_decode(struct batch *batch, uint32_t dims, struct decoder *decoder);

#endif
