/* What a session has learned: everything that a snapshot holds and the journal adds to.
 * No I/O; one thread at a time. An int result is 0 or a negative errno code, and a state that has
 * failed a change can only be freed. */
#ifndef SHOAL_SESSIONS_STATE_H
#define SHOAL_SESSIONS_STATE_H

#include "sessions/marks.h"
#include "sessions/pulse.h"
#include "sessions/tally.h"

#define STATE_MAX_ROWS (UINT64_C(1) << 62) /* more is taken for damage */

struct state {
    struct settings *settings;
    struct summary *summary; /* NULL until the dimensions are known */
    uint64_t version;        /* rises whenever the summary changes */
    uint64_t rows;           /* sent so far: the number of the next */
    uint64_t count;          /* accepted so far */
    uint64_t pin_at;         /* the count at which to pin; 0 if there is none ahead */
    bool pinned;
    struct pulse pulse;
    struct tally tally;
    struct marks marks;
};

/* NULL if memory runs out. */
struct state *state_new(void);
/* Accepts NULL. */
void state_free(struct state *state);

/* Takes its first settings, or ones derived from those that it has. */
int state_configure(struct state *state, struct settings *settings);

/* Applies a screened batch that marks_check found due. `decisions` is as for summary_add, with an
 * entry for each good row. */
int state_add(struct state *state, const struct batch *batch, const struct stamp *stamp,
              const struct assignment *decisions);

/* Adds a state that merging has found fit, numbering its rows behind this one's. */
int state_merge(struct state *state, const struct state *other);

/* The decisions on a batch that a facility session added at `first_row`. Changes nothing. */
int state_recall(const struct state *state, const struct batch *batch, uint64_t first_row,
                 const struct assignment *decisions);

struct summary_stats state_summary_stats(const struct state *state);
size_t state_bytes(const struct state *state);
/* Whether a facility session can open no more. */
bool state_is_full(const struct state *state);

/* Fills in the reply of `describe`. */
void state_describe(const struct state *state, const char *name, size_t bytes,
                    struct pack_entries *map);

#endif
