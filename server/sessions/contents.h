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

struct loading {
    bool damaged;      /* the session is stored, but cannot be read; that is logged */
    uint64_t revision; /* no revision above this was ever used under the name */
    size_t journal_bytes;
};

/* Leaves *out zeroed for a session that is missing or damaged, and on failure.
 * Errors: SHOAL_ESTORAGE, SHOAL_EBUSY. */
int contents_load(struct store *store, const char *name, struct contents *out,
                  struct loading *loading, struct error *error);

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

/* It need not be sound: the bytes of an import are a capture that is all head. The caller finishes
 * *out, even on failure. Errors: -EBADMSG, -ENOMEM. */
int capture_decode(const struct capture *capture, struct contents *out);

#endif
