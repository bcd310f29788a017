/* What the store's files share: the connection and its statements. */
#ifndef SHOAL_STORE_DATABASE_H
#define SHOAL_STORE_DATABASE_H

#include <sqlite3.h>
#include <stdatomic.h>

#include "store/store.h"

#define DATABASE_FORMAT 1
#define DATABASE_FORMAT_TEXT DATABASE_TEXT_OF(DATABASE_FORMAT)
#define DATABASE_QUOTE(token) #token
#define DATABASE_TEXT_OF(macro) DATABASE_QUOTE(macro)

#define DATABASE_PAGE_BYTES 16384
#define DATABASE_LOG_PAGES 2048 /* more, and a commit ends in a checkpoint */
#define DATABASE_BUSY_MS 5000
#define DATABASE_MAX_STATEMENTS 32

/* Starts a statement that has the ids of a journal's parts in `chain`, given the last as ?1. */
#define DATABASE_JOURNAL_CHAIN                                                       \
    "WITH RECURSIVE chain (id) AS (SELECT ?1 UNION ALL SELECT previous FROM journal" \
    "    JOIN chain USING (id) WHERE previous > 0 AND previous < id) "

struct store {
    sqlite3 *db;
    int reserve_fd;  /* -1 in a reader; the lock is on it too */
    bool cramped;    /* the reserve is given up */
    bool shrinkable; /* something was dropped */
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } prepared[DATABASE_MAX_STATEMENTS];
    int status;        /* the first SQLite error since the last database_finish */
    char problem[200]; /* and its description */
    _Atomic uint64_t sessions, commits, bytes;
};

/* The caller closes *out, even on failure. */
int database_connect(const char *path, int flags, struct store **out, struct error *error);
/* Locks out other daemons until *fd, which is -1 if it could not be opened, is closed. */
int database_lock(const char *path, int *fd, struct error *error);
/* Sets the reserve aside if the disk has room, or else gives it up. */
bool database_reserve(struct store *writer);

/* After an error the functions below do nothing, until database_finish reports it. */

struct binding {
    enum {
        BINDING_END,
        BINDING_INTEGER,
        BINDING_REAL,
        BINDING_TEXT,
        BINDING_BLOB,
    } type;
    int64_t integer;
    double real;
    struct text bytes; /* borrowed until the statement has run */
};

#define BIND_INTEGER(value) ((struct binding){BINDING_INTEGER, .integer = (int64_t)(value)})
#define BIND_REAL(value) ((struct binding){BINDING_REAL, .real = (value)})
#define BIND_TEXT(text) ((struct binding){BINDING_TEXT, .bytes = (text)})
#define BIND_BLOB(text) ((struct binding){BINDING_BLOB, .bytes = (text)})
#define BINDINGS(...) ((const struct binding[]){__VA_ARGS__, {.type = BINDING_END}})

/* Readies `sql`, a string constant, with `bindings`, which may be NULL. */
sqlite3_stmt *database_query(struct store *store, const char *sql, const struct binding *bindings);
/* Moves to the next row, if there is one. */
bool database_next(struct store *store, sqlite3_stmt *statement);
struct text database_bytes(sqlite3_stmt *statement, int column);

/* Runs a statement to its end. Returns the integer that it yields, or 0. */
int64_t database_run(struct store *store, const char *sql, const struct binding *bindings);

/* Ends the transaction: commits it if all went well, else rolls it back and reports why, as
 * "cannot `action`". Errors: SHOAL_ESTORAGE. */
int database_finish(struct store *store, const char *action, struct error *error);

#endif
