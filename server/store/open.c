/* Opening the database: its lock, its format version and its tables. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/failure.h"
#include "store/database.h"

#define APPLICATION_ID 0x53484f4c /* "SHOL" */

#define APPLICATION_ID_TEXT DATABASE_TEXT_OF(APPLICATION_ID)
#define PAGE_BYTES_TEXT DATABASE_TEXT_OF(DATABASE_PAGE_BYTES)
#define LOG_PAGES_TEXT DATABASE_TEXT_OF(DATABASE_LOG_PAGES)

/* FULL syncs the log at every commit; NORMAL could lose the last ones at power loss. */
static const char settings[] = "PRAGMA page_size = " PAGE_BYTES_TEXT ";"
                               "PRAGMA auto_vacuum = INCREMENTAL;"
                               "PRAGMA journal_mode = WAL;"
                               "PRAGMA synchronous = FULL;"
                               "PRAGMA secure_delete = FAST;"
                               "PRAGMA cache_size = -8192;"
                               "PRAGMA wal_autocheckpoint = " LOG_PAGES_TEXT ";"
                               "PRAGMA journal_size_limit = 67108864;";

/* A record is its parts in the order of their ids. A journal's parts have a table of their own,
 * with no index: each names the one before it, and the session names the last. So a commit for many
 * sessions appends to one place, where an index would have it write a page for each.
 * `dropped` has one row: the highest revision of any session that is gone. */
static const char schema[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE sessions (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    "    revision INTEGER, last_write REAL, last_arrival REAL, worst_score REAL, silence REAL,"
    "    expire REAL, journal INTEGER, description BLOB);"
    "CREATE INDEX expiring ON sessions (last_write + expire) WHERE expire > 0;"
    "CREATE TABLE parts (id INTEGER PRIMARY KEY, session INTEGER NOT NULL, kind INTEGER NOT NULL,"
    "    checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE INDEX parts_of_session ON parts (session, kind);"
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, previous INTEGER NOT NULL,"
    "    checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE dropped (revision INTEGER NOT NULL);"
    "INSERT INTO dropped VALUES (0);"
    "PRAGMA application_id = " APPLICATION_ID_TEXT ";"
    "PRAGMA user_version = " DATABASE_FORMAT_TEXT ";"
    "COMMIT;";

int database_connect(const char *path, int flags, struct store **out, struct error *error)
{
    struct store *store = *out = calloc(1, sizeof *store);
    if (!store)
        return error_no_memory(error);
    store->reserve_fd = -1;
    if (sqlite3_open_v2(path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        int cause = sqlite3_system_errno(store->db);
        return error_set(error, SHOAL_ESTORAGE, "%s",
                         cause ? strerror(cause) : sqlite3_errmsg(store->db));
    }
    sqlite3_busy_timeout(store->db, DATABASE_BUSY_MS);
    return 0;
}

/* SQLite's own locks last one transaction; this one lasts as long as the process. */
int database_lock(const char *path, int *fd, struct error *error)
{
    char lock[PATH_MAX];
    snprintf(lock, sizeof lock, "%s.lock", path);
    *fd = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (*fd >= 0 && flock(*fd, LOCK_EX | LOCK_NB) == 0)
        return 0;
    if (errno == EWOULDBLOCK)
        return error_set(
            error, SHOAL_ESTORAGE,
            "the database is in use by another shoald; stop that one, or choose another --db");
    return error_set(error, SHOAL_ESTORAGE, "cannot lock %s: %s", lock, strerror(errno));
}

static int check_format(struct store *store, bool *empty, struct error *error)
{
    int64_t application = database_run(store, "PRAGMA application_id", NULL);
    int64_t version = database_run(store, "PRAGMA user_version", NULL);
    *empty = !application && !database_run(store, "SELECT count(*) FROM sqlite_schema", NULL);
    int status = database_finish(store, "read it", error);
    if (status < 0 || *empty)
        return status;
    if (application != APPLICATION_ID)
        return error_set(error, SHOAL_ESTORAGE, "it belongs to another program");
    if (version > DATABASE_FORMAT)
        return error_set(error, SHOAL_ESTORAGE,
                         "it has format %lld, from a newer shoald; this one reads up to format %d",
                         (long long)version, DATABASE_FORMAT);
    return 0;
}

static int set_up(struct store *store, struct error *error)
{
    bool empty;
    int status;
    const char *file = sqlite3_db_filename(store->db, "main"); /* with links resolved */
    if (!file || !*file)
        return error_set(error, SHOAL_ESTORAGE, "it must be a file");
    if ((status = database_lock(file, &store->reserve_fd, error)) < 0 ||
        (status = check_format(store, &empty, error)) < 0)
        return status;
    if (sqlite3_db_readonly(store->db, "main"))
        return error_set(error, SHOAL_ESTORAGE, "it is read-only");
    if (sqlite3_exec(store->db, settings, NULL, NULL, NULL) != SQLITE_OK ||
        (empty && sqlite3_exec(store->db, schema, NULL, NULL, NULL) != SQLITE_OK))
        return error_set(error, SHOAL_ESTORAGE, "%s", sqlite3_errmsg(store->db));
    database_reserve(store);
    store->sessions = (uint64_t)database_run(store, "SELECT count(*) FROM sessions", NULL);
    return database_finish(store, "read it", error);
}

static int abandon(const char *path, struct store **store, struct error *error)
{
    store_close(*store);
    *store = NULL;
    return error_set(error, SHOAL_ESTORAGE, "cannot open the database %s: %s", path, error->text);
}

int store_open(const char *path, struct store **out, struct error *error)
{
    if (database_connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, out, error) < 0 ||
        set_up(*out, error) < 0)
        return abandon(path, out, error);
    return 0;
}

int store_open_reader(const char *path, struct store **out, struct error *error)
{
    /* Reading the format also opens the log now, while descriptors are to be had. */
    bool empty;
    if (database_connect(path, SQLITE_OPEN_READONLY, out, error) < 0 ||
        check_format(*out, &empty, error) < 0 ||
        (empty && error_set(error, SHOAL_ESTORAGE, "it is empty")))
        return abandon(path, out, error);
    return 0;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < DATABASE_MAX_STATEMENTS; i++)
        sqlite3_finalize(store->prepared[i].statement);
    sqlite3_close(store->db);
    if (store->reserve_fd >= 0)
        close(store->reserve_fd);
    free(store);
}

struct store_stats store_stats(const struct store *writer)
{
    return (struct store_stats){writer->sessions, writer->commits, writer->bytes};
}
