/* Copies of the whole database, and its check. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/database.h"

#define SUFFIXED_BYTES (PATH_MAX + 32)

#define HIGHEST_REVISION \
    "SELECT max(revision) FROM (SELECT revision FROM sessions UNION SELECT revision FROM dropped)"

int store_check(struct store *store, struct error *error)
{
    char finding[200] = "";
    sqlite3_stmt *findings = database_query(store, "PRAGMA integrity_check(1)", NULL);
    if (database_next(store, findings))
        snprintf(finding, sizeof finding, "%s", (const char *)sqlite3_column_text(findings, 0));
    int status = database_finish(store, "check the database", error);
    if (status == 0 && strcmp(finding, "ok") != 0)
        return error_set(error, SHOAL_ESTORAGE, "the database is damaged: %s", finding);
    return status;
}

static bool sync_path(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = fd >= 0 && fsync(fd) == 0;
    if (fd >= 0)
        close(fd);
    return synced;
}

/* The copy appears under its name only when it is whole and on disk. */
static int publish(const char *draft, const char *path, struct error *error)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    if (sync_path(draft) && rename(draft, path) == 0 && sync_path(dirname(folder)))
        return 0;
    return error_set(error, SHOAL_ESTORAGE, "cannot write %s: %s", path, strerror(errno));
}

static int copy_to_draft(struct store *store, const char *path, char draft[SUFFIXED_BYTES],
                         struct error *error)
{
    snprintf(draft, SUFFIXED_BYTES, "%s.partial", path);
    unlink(draft);
    database_run(store, "VACUUM INTO ?", BINDINGS(BIND_TEXT(text_of(draft))));
    int status = database_finish(store, "copy the database", error);
    if (status < 0)
        unlink(draft);
    return status;
}

int store_back_up(struct store *store, const char *path, struct error *error)
{
    char draft[SUFFIXED_BYTES];
    if (access(path, F_OK) == 0)
        return error_set(error, SHOAL_ESTORAGE, "%s exists; a backup never overwrites a file",
                         path);
    int status = copy_to_draft(store, path, draft, error);
    return status < 0 ? status : publish(draft, path, error);
}

/* 0 if the database cannot be read. */
static int64_t highest_revision(const char *path)
{
    struct store *store;
    struct error ignored;
    if (store_open_reader(path, &store, &ignored) < 0)
        return 0;
    int64_t revision = database_run(store, HIGHEST_REVISION, NULL);
    database_finish(store, "read", &ignored);
    store_close(store);
    return revision;
}

/* Revisions that were given out after the backup must not be given out again. */
static int skip_revisions(const char *draft, int64_t revision, struct error *error)
{
    struct store *store;
    int status = database_connect(draft, SQLITE_OPEN_READWRITE, &store, error);
    if (status == 0) {
        const struct binding *bindings = BINDINGS(BIND_INTEGER(revision));
        database_run(store, "UPDATE sessions SET revision = max(revision, ?)", bindings);
        database_run(store, "UPDATE dropped SET revision = max(revision, ?)", bindings);
        status = database_finish(store, "write to the copy", error);
    }
    store_close(store);
    return status;
}

/* The log goes with its database, and is never left to be read into another. */
static int set_aside(const char *path, struct error *error)
{
    static const char *const suffixes[] = {"", "-wal", "-shm"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        char from[SUFFIXED_BYTES];
        char to[SUFFIXED_BYTES];
        snprintf(from, sizeof from, "%s%s", path, suffixes[i]);
        snprintf(to, sizeof to, "%s" STORE_REPLACED_SUFFIX "%s", path, suffixes[i]);
        if (i == 0 && access(from, F_OK) == 0 && access(to, F_OK) == 0)
            return error_set(error, SHOAL_ESTORAGE,
                             "%s is left from an earlier restore; move or remove it first", to);
        if (rename(from, to) < 0 && errno != ENOENT)
            return error_set(error, SHOAL_ESTORAGE, "cannot move %s: %s", from, strerror(errno));
    }
    return 0;
}

int store_restore(struct store *backup, const char *path, struct error *error)
{
    char real[PATH_MAX];
    char draft[SUFFIXED_BYTES];
    if (realpath(path, real))
        path = real;
    int lock_fd;
    int status = database_lock(path, &lock_fd, error);
    if (status == 0)
        status = copy_to_draft(backup, path, draft, error);
    if (status == 0 &&
        ((status = skip_revisions(draft, highest_revision(path), error)) < 0 ||
         (status = set_aside(path, error)) < 0 || (status = publish(draft, path, error)) < 0))
        unlink(draft);
    if (lock_fd >= 0)
        close(lock_fd);
    return status;
}
