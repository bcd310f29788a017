/* What a session was sent and did not use: rejected rows, and numeric keys that are no field. */
#ifndef SHOAL_SESSIONS_TALLY_H
#define SHOAL_SESSIONS_TALLY_H

#include "sessions/batch.h"

/* Starts zeroed. */
struct tally {
    uint64_t by_reason[FAULT_REASONS];
    uint64_t *by_field;
    uint32_t n_fields; /* 0 until a field is at fault */
    unsigned n_ignored;
    char *ignored[BATCH_MAX_IGNORED];
};

void tally_fini(struct tally *tally);

/* Errors: -ENOMEM. */
int tally_count_faults(struct tally *tally, const struct batch *batch, uint32_t dims);
int tally_merge(struct tally *tally, const struct tally *other);
/* Whether the batch had a key that is new to the list, which holds the first few. */
bool tally_note_ignored(struct tally *tally, const struct batch *batch);

/* Adds its entries to a `describe` reply. */
void tally_describe(const struct tally *tally, const struct fields *fields,
                    struct pack_entries *map);

void tally_encode(const struct tally *tally, struct encoder *encoder);
/* Errors: -EBADMSG, -ENOMEM. */
int tally_decode(struct tally *tally, uint32_t dims, struct decoder *decoder);

#endif
