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
    double *times;    /* theirs; NULL if all have `time` */
    double time;
    void *owned; /* rows.values, unless they are borrowed */

    uint32_t width; /* that a row had to have */
    bool packed;
    bool narrow; /* packed in less than double precision */
    unsigned n_ignored;
    struct text *ignored; /* numeric keys and columns that are no field */
};

void batch_fini(struct batch *batch);

/* False if memory runs out. */
bool batch_reject(struct batch *batch, size_t row, uint32_t fault);

static inline size_t batch_rejected(const struct batch *batch)
{
    return batch->n - batch->rows.n;
}

static inline bool batch_is_good(const struct batch *batch, size_t row)
{
    return !batch->faults || !batch->faults[row];
}

static inline double batch_time(const struct batch *batch, size_t index)
{
    return batch->times ? batch->times[index] : batch->time;
}

/* Takes the `weights` and `time` options for a batch that points_read has filled.
 * Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int batch_read_options(struct batch *batch, const struct options *options, struct error *error);

/* Identifies the content, however a client orders its maps. Take it before batch_screen, so that
 * it does not depend on settings that can change. */
uint64_t batch_checksum(const struct batch *batch);

/* Rejects the rows whose values, weights or times are unfit for a session whose latest time is
 * `present`, and settles the times. Errors: SHOAL_EBUSY. */
int batch_screen(struct batch *batch, const struct settings *settings, double arrival,
                 double present, struct error *error);

/* Cuts a screened batch just behind its first `n_good` good rows. Both halves are borrowed. */
void batch_split(const struct batch *batch, size_t n_good, struct batch *head, struct batch *tail);

/* Good rows that were sent next to each other. Starts zeroed. */
struct run {
    size_t row;   /* the first, among the rows as sent */
    size_t index; /* the same, in batch->rows */
    size_t n;
};

bool batch_next_run(const struct batch *batch, struct run *run);

/* Only what batch_screen left: the counts, faults, rows, weights and times. */
size_t batch_encoded_size(const struct batch *batch);
void batch_encode(const struct batch *batch, struct encoder *encoder);
/* The rows are borrowed from the decoder. Errors: -EBADMSG, -ENOMEM. */
int batch_decode(struct batch *batch, uint32_t dims, struct decoder *decoder);

#endif
