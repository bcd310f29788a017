#include "base/checksum.h"
#include "store/database.h"

/* Small enough that a change in one place rewrites little, and for any transport. */
#define PART_BYTES (256U << 10)
/* A section that would leave a smaller part before it shares that part. */
#define MIN_SECTION_BYTES (16U << 10)

/* Where a record goes. */
struct target {
    struct store *store;
    int64_t session;
    enum record kind;
};

static struct text next_part(const struct encoder *record, size_t start)
{
    size_t end = record->size - start < PART_BYTES ? record->size : start + PART_BYTES;
    for (unsigned i = 0; i < record->n_sections; i++)
        if (record->sections[i] >= start + MIN_SECTION_BYTES && record->sections[i] < end)
            end = record->sections[i];
    return (struct text){(const char *)record->data + start, end - start};
}

static void append_parts(struct target target, const struct encoder *record, size_t start)
{
    while (start < record->size) {
        struct text part = next_part(record, start);
        database_run(target.store, "INSERT INTO parts VALUES (NULL, ?, ?, ?, ?)",
                     BINDINGS(BIND_INTEGER(target.session), BIND_INTEGER(target.kind),
                              BIND_INTEGER(checksum(part.data, part.size, 0)), BIND_BLOB(part)));
        start += part.size;
    }
}

static void delete_parts(struct target target, int64_t after_id)
{
    database_run(
        target.store, "DELETE FROM parts WHERE session = ? AND kind = ? AND id > ?",
        BINDINGS(BIND_INTEGER(target.session), BIND_INTEGER(target.kind), BIND_INTEGER(after_id)));
}

/* Overwrites the parts in place, skipping those that have not changed. */
static void replace_parts(struct target target, const struct encoder *record)
{
    size_t start = 0;
    for (int64_t id = 0; start < record->size;) {
        id = database_run(
            target.store, "SELECT min(id) FROM parts WHERE session = ? AND kind = ? AND id > ?",
            BINDINGS(BIND_INTEGER(target.session), BIND_INTEGER(target.kind), BIND_INTEGER(id)));
        if (id == 0)
            break;
        struct text part = next_part(record, start);
        database_run(target.store,
                     "UPDATE parts SET checksum = ?2, data = ?3 WHERE id = ?1 AND checksum != ?2",
                     BINDINGS(BIND_INTEGER(id), BIND_INTEGER(checksum(part.data, part.size, 0)),
                              BIND_BLOB(part)));
        start += part.size;
        if (start == record->size)
            delete_parts(target, id);
    }
    append_parts(target, record, start);
}

static void delete_journal(struct store *store, int64_t last)
{
    if (last != 0)
        database_run(store, DATABASE_JOURNAL_CHAIN "DELETE FROM journal WHERE id IN chain",
                     BINDINGS(BIND_INTEGER(last)));
}

/* Returns the id of the journal's last part, which was `last`. */
static int64_t append_journal(struct store *store, int64_t last, const struct encoder *entries)
{
    for (size_t start = 0; start < entries->size;) {
        struct text part = next_part(entries, start);
        database_run(store, "INSERT INTO journal VALUES (NULL, ?, ?, ?)",
                     BINDINGS(BIND_INTEGER(last), BIND_INTEGER(checksum(part.data, part.size, 0)),
                              BIND_BLOB(part)));
        last = sqlite3_last_insert_rowid(store->db);
        start += part.size;
    }
    return last;
}

static void write_record(struct target target, const struct encoder *record)
{
    if (target.kind == RECORD_KEPT)
        append_parts(target, record, 0);
    else if (target.kind != RECORD_JOURNAL)
        replace_parts(target, record);
}

/* Returns by how much the number of sessions changes. */
static int write_change(struct store *store, const struct store_change *change)
{
    struct binding name = BIND_TEXT(text_of(change->name));
    struct binding revision = BIND_INTEGER(change->revision);
    int64_t id = database_run(store, "SELECT id FROM sessions WHERE name = ?", BINDINGS(name));
    int existed = id != 0;
    int64_t journal = database_run(store, "SELECT journal FROM sessions WHERE id = ?",
                                   BINDINGS(BIND_INTEGER(id)));
    if (change->erase || change->records[RECORD_SNAPSHOT].size > 0) {
        delete_journal(store, journal);
        journal = 0;
    }
    store->shrinkable |= change->erase;
    if (change->erase)
        database_run(store, "DELETE FROM parts WHERE session = ?", BINDINGS(BIND_INTEGER(id)));
    if (change->description.size == 0) {
        database_run(store, "DELETE FROM sessions WHERE id = ?", BINDINGS(BIND_INTEGER(id)));
        database_run(store, "UPDATE dropped SET revision = max(revision, ?)", BINDINGS(revision));
        return -existed;
    }

    if (!existed)
        id = database_run(store, "INSERT INTO sessions (name) VALUES (?) RETURNING id",
                          BINDINGS(name));
    journal = append_journal(store, journal, &change->records[RECORD_JOURNAL]);
    const struct store_keys *keys = &change->keys;
    database_run(store,
                 "UPDATE sessions SET revision = ?, last_write = ?, last_arrival = ?,"
                 "    worst_score = ?, silence = ?, expire = ?, journal = ?, description = ?"
                 "    WHERE id = ?",
                 BINDINGS(revision, BIND_REAL(keys->last_write), BIND_REAL(keys->last_arrival),
                          BIND_REAL(keys->worst_score), BIND_REAL(keys->silence),
                          BIND_REAL(keys->expire), BIND_INTEGER(journal),
                          BIND_BLOB(change->description), BIND_INTEGER(id)));
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        if (change->records[kind].size > 0)
            write_record((struct target){store, id, kind}, &change->records[kind]);
    return 1 - existed;
}

int store_commit(struct store *writer, const struct store_change *changes, struct error *error)
{
    int64_t new_sessions = 0;
    database_run(writer, "BEGIN IMMEDIATE", NULL);
    for (const struct store_change *change = changes; change; change = change->next)
        new_sessions += write_change(writer, change);
    int status = database_finish(writer, "write to the database", error);
    if (status < 0)
        return status;

    int pages;
    int unused;
    sqlite3_db_status(writer->db, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &unused, true);
    writer->bytes += (uint64_t)pages * DATABASE_PAGE_BYTES;
    writer->commits++;
    writer->sessions += (uint64_t)new_sessions;
    return 0;
}
