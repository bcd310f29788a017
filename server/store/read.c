#include "base/checksum.h"
#include "base/failure.h"
#include "store/database.h"

static void read_parts(struct store *store, int64_t session, struct stored_session *out)
{
    sqlite3_stmt *parts = database_query(
        store, "SELECT kind, checksum, data FROM parts WHERE session = ? ORDER BY kind, id",
        BINDINGS(BIND_INTEGER(session)));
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

int store_load(struct store *store, const char *name, struct stored_session *out,
               struct error *error)
{
    *out = (struct stored_session){0};
    database_run(store, "BEGIN", NULL);
    sqlite3_stmt *row = database_query(store, "SELECT id, revision FROM sessions WHERE name = ?",
                                       BINDINGS(BIND_TEXT(text_of(name))));
    out->exists = database_next(store, row);
    if (out->exists) {
        out->revision = (uint64_t)sqlite3_column_int64(row, 1);
        read_parts(store, sqlite3_column_int64(row, 0), out);
    } else {
        out->revision = (uint64_t)database_run(store, "SELECT revision FROM dropped", NULL);
    }
    int status = database_finish(store, "read from the database", error);
    for (enum record kind = 0; status == 0 && kind < RECORD_KINDS; kind++)
        if (out->records[kind].failed)
            status = error_no_memory(error);
    return status;
}

int store_list(struct store *store, struct store_listing *listing, struct error *error)
{
    sqlite3_stmt *rows = database_query(
        store,
        "SELECT name, description FROM sessions WHERE name >= max(?1, ?2) AND name != ?2"
        "    ORDER BY name",
        BINDINGS(BIND_TEXT(listing->prefix), BIND_TEXT(listing->after)));
    while (database_next(store, rows)) {
        struct text name = database_bytes(rows, 0);
        if (!text_starts_with(name, listing->prefix) ||
            !listing->visit(listing, name, database_bytes(rows, 1)))
            break;
    }
    return database_finish(store, "read from the database", error);
}
