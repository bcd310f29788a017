/* What a session remembers of its producers, so that a retry counts once. */
#ifndef SHOAL_SESSIONS_MARKS_H
#define SHOAL_SESSIONS_MARKS_H

#include "engine/base/codec.h"
#include "proto/error.h"
#include "proto/text.h"

/* Who sent a batch, and when it arrived. */
struct stamp {
    struct text producer; /* empty for a batch that is not to be remembered */
    uint64_t seq;
    uint64_t checksum;
    double arrival; /* Unix seconds */
};

/* Starts zeroed. */
struct marks {
    struct mark *by_name;
    struct mark *by_use; /* the longest unused first */
    size_t bytes;        /* about the same in memory and encoded */
};

void marks_fini(struct marks *marks);

#define MARK_DUPLICATE 1

/* 0 for the batch that is due; MARK_DUPLICATE, with the row at which it was added, for a repeat.
 * Errors: SHOAL_ECONFLICT for any other, SHOAL_EBUSY for one producer too many. */
int marks_check(const struct marks *marks, const struct stamp *stamp, uint64_t *first_row,
                struct error *error);

/* Remembers a batch that marks_check found due, and forgets the marks that have expired.
 * Errors: -ENOMEM. */
int marks_record(struct marks *marks, const struct stamp *stamp, uint64_t first_row);

void marks_encode(const struct marks *marks, struct encoder *encoder);
/* Errors: -EBADMSG, -ENOMEM. */
int marks_decode(struct marks *marks, struct decoder *decoder);

#endif
