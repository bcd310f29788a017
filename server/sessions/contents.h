/* All of a session that is stored, and how it is read from and written to records: the same for
 * the database, `export`, `copy` and `merge`. */
#ifndef SHOAL_SESSIONS_CONTENTS_H
#define SHOAL_SESSIONS_CONTENTS_H

#include "sessions/kept.h"
#include "sessions/solution.h"
#include "sessions/state.h"
#include "store/store.h"

/* Zeroed, the session does not exist. */
struct contents {
    struct state *state;
    struct solution *served;
    struct solution *on_kept; /* the last solve on the kept points */
    struct kept kept;
};

void contents_fini(struct contents *contents);

/* The records need not be sound. The caller finishes *out, even on failure.
 * Errors: -EBADMSG, -ENOMEM. */
int contents_decode(const struct text records[RECORD_KINDS], struct contents *out);

/* Contents as they were at one moment, in bytes that any thread may read: the size of each record,
 * then the records. Producers' marks are left out, since they belong to the name. */
struct capture {
    struct encoder head; /* all but the kept points, which come last */
    struct kept kept;
};

/* capture_fini is owed either way. Errors: -ENOMEM. */
int capture_init(struct capture *capture, const struct contents *contents);
void capture_fini(struct capture *capture);

size_t capture_size(const struct capture *capture);
void capture_read(const struct capture *capture, size_t offset, size_t size, char *out);

/* As contents_decode. The bytes of an import are a capture that is all head. */
int capture_decode(const struct capture *capture, struct contents *out);

#endif
