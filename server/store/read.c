#include "base/checksum.h"
#include "base/failure.h"
#include "store/database.h"

/* `parts` yields kind, checksum and data. */
static void read_parts(struct store *store, sqlite3_stmt *parts, struct stored_session *out)
{
    while (!out->damaged && database_next(store, parts)) {
        int64_t kind = sqlite3_column_int64(parts, 0);
        struct text part = database_bytes(parts, 2);
        if (kind < 0 || kind >= RECORD_KINDS ||
            (uint64_t)sqlite3_column_int64(parts, 1) != checksum(part.data, part.size, 0))
            out->damaged = true;
        else
            encode_bytes(&out->records[kind], part.data, part.size);
    }
    if (store->status == SQLITE_CORRUPT) {
        out->damaged = true;
        store->status = SQLITE_OK;
    }
}

static void read_records(struct store *store, int64_t session, int64_t journal,
                         struct stored_session *out)
{
    read_parts(
        store,
        database_query(store,
                       "SELECT kind, checksum, data FROM parts WHERE session = ? ORDER BY kind, id",
                       BINDINGS(BIND_INTEGER(session))),
        out);
    if (journal == 0 || out->damaged)
        return;
    read_parts(
        store,
        database_query(store,
                       DATABASE_JOURNAL_CHAIN
                       "SELECT ?2, checksum, data FROM journal WHERE id IN chain ORDER BY id",
                       BINDINGS(BIND_INTEGER(journal), BIND_INTEGER(RECORD_JOURNAL))),
        out);
    /* Any other missing part shows when the journal is replayed. */
    const struct encoder *entries = &out->records[RECORD_JOURNAL];
    out->damaged |= entries->size == 0 && !entries->failed && store->status == SQLITE_OK;
}

int store_load(struct store *store, const char *name, struct stored_session *out,
               struct error *error)
{
    *out = (struct stored_session){0};
    database_run(store, "BEGIN", NULL);
    sqlite3_stmt *row =
        database_query(store, "SELECT id, revision, journal FROM sessions WHERE name = ?",
                       BINDINGS(BIND_TEXT(text_of(name))));
    out->exists = database_next(store, row);
    if (out->exists) {
        out->revision = (uint64_t)sqlite3_column_int64(row, 1);
        read_records(store, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 2), out);
    } else {
        out->revision = (uint64_t)database_run(store, "SELECT revision FROM dropped", NULL);
    }
    int status = database_finish(store, "read from the database", error);
    for (enum record kind = 0; status == 0 && kind < RECORD_KINDS; kind++)
        if (out->records[kind].failed)
            status = error_no_memory(error);
    return status;
}

/* The names with the prefix ?1: no UTF-8 holds the byte 0xff. */
#define ENTRIES "SELECT name, description, last_arrival FROM sessions "
#define PREFIXED "name >= ?1 AND name < ?1 || CAST(x'ff' AS TEXT) "
#define RANKED(column)                                                          \
    ENTRIES "WHERE " PREFIXED "AND (?2 = '' OR (?3 * " column ", name) >"       \
            "    (SELECT ?3 * " column ", name FROM sessions WHERE name = ?2))" \
            "    ORDER BY ?3 * " column ", name LIMIT ?4"

static sqlite3_stmt *query_listing(struct store *store, const struct store_listing *listing)
{
    struct binding prefix = BIND_TEXT(listing->prefix);
    struct binding after = BIND_TEXT(listing->after);
    struct binding from = BIND_REAL(listing->from);
    struct binding until = BIND_REAL(listing->until);
    switch (listing->order) {
    case LISTING_BY_NAME:
        return database_query(store,
                              ENTRIES "WHERE name >= max(?1, ?2) AND name != ?2 AND"
                                      "    name < ?1 || CAST(x'ff' AS TEXT) ORDER BY name",
                              BINDINGS(prefix, after));
    case LISTING_SILENT:
        return database_query(store,
                              ENTRIES "WHERE " PREFIXED "AND last_arrival > 0 AND"
                                      "    last_arrival + iif(?2, ?2, silence) > ?3 AND"
                                      "    last_arrival + iif(?2, ?2, silence) <= ?4 ORDER BY name",
                              BINDINGS(prefix, BIND_REAL(listing->silence), from, until));
    case LISTING_EXPIRED:
        return database_query(
            store, ENTRIES "WHERE expire > 0 AND last_write + expire <= ?2 AND ?1 + expire <= ?2",
            BINDINGS(from, until));
    default:
        return database_query(store,
                              listing->order == LISTING_BY_SCORE ? RANKED("worst_score")
                                                                 : RANKED("last_arrival"),
                              BINDINGS(prefix, after, BIND_INTEGER(listing->reverse ? 1 : -1),
                                       BIND_INTEGER(listing->limit)));
    }
}

int store_list(struct store *store, struct store_listing *listing, struct error *error)
{
    sqlite3_stmt *rows = query_listing(store, listing);
    for (bool more = true; more && database_next(store, rows);) {
        struct store_entry entry = {database_bytes(rows, 0), database_bytes(rows, 1),
                                    sqlite3_column_double(rows, 2)};
        more = listing->visit(listing, &entry);
    }
    return database_finish(store, "read from the database", error);
}
