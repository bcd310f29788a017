/* A state as bytes: a snapshot, and journal entries that each add one batch to it.
 * An int result is 0, -EBADMSG or -ENOMEM. */
#ifndef SHOAL_SESSIONS_SNAPSHOT_H
#define SHOAL_SESSIONS_SNAPSHOT_H

#include "sessions/state.h"

/* About what snapshot_encode would write. Takes constant time. */
size_t snapshot_size(const struct state *state);
void snapshot_encode(const struct state *state, struct encoder *encoder);
/* The caller frees *out, even on failure. */
int snapshot_decode(struct decoder *decoder, struct state **out);

/* Call it before state_add. */
void journal_encode(const struct state *state, const struct batch *batch, const struct stamp *stamp,
                    struct encoder *encoder);
/* Applies every entry that is left in the decoder. */
int journal_replay(struct state *state, struct decoder *decoder);

#endif
