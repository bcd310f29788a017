/* Sessions on disk, in SQLite. The store keeps and checks bytes; it does not know what they mean.
 *
 * A `struct store` is one connection, for one thread at a time. One writes; any number read beside
 * it. An int result is 0 or a negative code, with `error` filled in. */
#ifndef SHOAL_STORE_H
#define SHOAL_STORE_H

#include "engine/base/codec.h"
#include "proto/error.h"
#include "proto/text.h"

struct store;

/* What a session is made of. The values are stored. */
enum record {
    RECORD_SNAPSHOT,   /* replaced as a whole, which retires the journal */
    RECORD_JOURNAL,    /* appended to */
    RECORD_MODEL,      /* replaced as a whole */
    RECORD_KEPT_MODEL, /* likewise */
    RECORD_KEPT,       /* appended to */
    RECORD_KINDS,
};

/* Opens the writer, creating the database if need be, and locks out other daemons. A file that is
 * not a shoal database, or is one of a later format, is refused untouched. */
int store_open(const char *path, struct store **out, struct error *error);
/* From any process. Both set *out to NULL on failure. */
int store_open_reader(const char *path, struct store **out, struct error *error);
/* Readers close before their writer. Accepts NULL. */
void store_close(struct store *store);

/* What sessions are sorted and found by. Times are Unix seconds; 0 stands for none. */
struct store_keys {
    double last_write, last_arrival;
    double worst_score; /* negative for none */
    double silence;     /* seconds after the last arrival */
    double expire;      /* seconds after the last write */
};

/* One session's share of a commit. */
struct store_change {
    struct store_change *next;
    const char *name;
    bool erase;              /* first remove what is stored under the name */
    struct text description; /* what store_list yields; empty if the session is gone */
    uint64_t revision;       /* the highest that the name has used */
    struct store_keys keys;
    struct encoder records[RECORD_KINDS]; /* an empty one leaves its kind alone */
};

/* Writes a list of changes, wholly or not at all, and returns once they would survive power loss.
 * Errors: SHOAL_ESTORAGE. */
int store_commit(struct store *writer, const struct store_change *changes, struct error *error);

/* After a failed commit: whether the disk has room and takes writes. Until it has, the reserve is
 * free for small commits. */
bool store_recover(struct store *writer);
/* Gives some of the space of dropped sessions back. Returns whether there is more. */
bool store_shrink(struct store *writer);

/* Checks SQLite's own structures. */
int store_check(struct store *store, struct error *error);
/* Writes one consistent state to a new file. */
int store_back_up(struct store *store, const char *path, struct error *error);
/* Puts a copy of `backup` at `path`, where no daemon may be running. What was there is renamed. */
int store_restore(struct store *backup, const char *path, struct error *error);
#define STORE_REPLACED_SUFFIX ".replaced"

struct store_stats {
    uint64_t sessions;
    uint64_t commits;
    uint64_t bytes; /* of database pages, written by commits */
};

/* From any thread. */
struct store_stats store_stats(const struct store *writer);

struct stored_session {
    bool exists;
    bool damaged;      /* a checksum is wrong, or SQLite cannot make sense of its pages */
    uint64_t revision; /* no revision above this was ever used under the name */
    struct encoder records[RECORD_KINDS];
};

/* The caller finishes out->records, even on failure. Errors: SHOAL_ESTORAGE, SHOAL_EBUSY. */
int store_load(struct store *store, const char *name, struct stored_session *out,
               struct error *error);

enum listing_order {
    LISTING_BY_NAME,    /* in byte order */
    LISTING_BY_ARRIVAL, /* the latest first */
    LISTING_BY_SCORE,   /* the worst first */
    LISTING_SILENT,     /* by name, those that fell silent after `from` and by `until` */
    LISTING_EXPIRED, /* those that have expired by `until`, counting from `from` at the earliest */
};

struct store_entry {
    struct text name, description;
    double last_arrival;
};

struct store_listing {
    enum listing_order order;
    struct text prefix;
    struct text after; /* start behind the session of this name */
    bool reverse;      /* by arrival or score */
    uint64_t limit;    /* by arrival or score: no more than this many are visited */
    double from, until;
    double silence; /* seconds; 0 for each session's own */
    /* Gets the sessions until it returns false. */
    bool (*visit)(struct store_listing *listing, const struct store_entry *entry);
};

/* Errors: SHOAL_ESTORAGE. */
int store_list(struct store *store, struct store_listing *listing, struct error *error);

#endif
