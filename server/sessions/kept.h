/* A session's kept points: runs of consecutive rows, end to end, the same in memory and on disk.
 *
 *     run  first row (u64), rows (u32), bytes of a value (u16), weighted (u16),
 *          weights, values, padding to 8 bytes
 *
 * Runs are only appended, so other threads can read the bytes that were there when they got their
 * reference. An int result is 0 or a negative errno code. */
#ifndef SHOAL_SESSIONS_KEPT_H
#define SHOAL_SESSIONS_KEPT_H

#include "engine/solve/kept.h"
#include "proto/text.h"

/* Zeroed, it is empty. */
struct kept {
    struct kept_buffer *buffer;
    size_t size;
    bool borrowed; /* the room behind `size` is the first holder's, so appending takes a copy */
};

struct kept kept_retain(struct kept kept);
void kept_release(struct kept *kept);
struct text kept_bytes(struct kept kept);

/* `weights` may be NULL. Errors: ENOMEM. */
int kept_append(struct kept *kept, uint64_t first_row, struct rows rows, const void *weights);

/* Appends the runs in `bytes`, which need not be sound, adding `shift` to their row numbers. These
 * must rise, and stay under `n_rows` before the shift. Errors: EBADMSG, ENOMEM. */
int kept_append_encoded(struct kept *kept, struct text bytes, uint32_t dims, uint64_t n_rows,
                        uint64_t shift);

/* Starts zeroed. */
struct kept_cursor {
    size_t offset; /* of the next run */
    uint64_t first_row;
    struct point_run run;
};

/* False after the last run. */
bool kept_next(struct kept kept, uint32_t dims, struct kept_cursor *cursor);

/* Lists the runs in `set`, whose dims are filled in. The caller frees set->runs. Errors: ENOMEM. */
int kept_list(struct kept kept, struct point_set *set);

#endif
