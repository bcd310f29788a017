#include "store/database.h"

#include <assert.h>
#include <stdio.h>

static bool check(struct store *store, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    int cause = status == SQLITE_IOERR ? sqlite3_system_errno(store->db) : 0;
    snprintf(store->problem, sizeof store->problem, "%s%s%s", sqlite3_errmsg(store->db),
             cause ? ": " : "", cause ? strerror(cause) : "");
    store->status = status;
    return false;
}

static sqlite3_stmt *prepare(struct store *store, const char *sql)
{
    size_t i = 0;
    while (store->prepared[i].sql && store->prepared[i].sql != sql) {
        i++;
        assert(i < DATABASE_MAX_STATEMENTS);
    }
    if (!store->prepared[i].sql &&
        check(store, sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                        &store->prepared[i].statement, NULL)))
        store->prepared[i].sql = sql;
    return store->prepared[i].statement;
}

static int bind(sqlite3_stmt *statement, int index, const struct binding *binding)
{
    const char *data = binding->bytes.size ? binding->bytes.data : ""; /* NULL would bind NULL */
    if (binding->type == BINDING_INTEGER)
        return sqlite3_bind_int64(statement, index, binding->integer);
    if (binding->type == BINDING_REAL)
        return sqlite3_bind_double(statement, index, binding->real);
    if (binding->type == BINDING_TEXT)
        return sqlite3_bind_text64(statement, index, data, binding->bytes.size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    return sqlite3_bind_blob64(statement, index, data, binding->bytes.size, SQLITE_STATIC);
}

sqlite3_stmt *database_query(struct store *store, const char *sql, const struct binding *bindings)
{
    sqlite3_stmt *statement = store->status == SQLITE_OK ? prepare(store, sql) : NULL;
    for (int i = 0; store->status == SQLITE_OK && bindings && bindings[i].type != BINDING_END; i++)
        check(store, bind(statement, i + 1, &bindings[i]));
    return statement;
}

bool database_next(struct store *store, sqlite3_stmt *statement)
{
    int status = store->status == SQLITE_OK ? sqlite3_step(statement) : SQLITE_DONE;
    if (status == SQLITE_ROW)
        return true;
    check(store, status);
    sqlite3_reset(statement);
    return false;
}

struct text database_bytes(sqlite3_stmt *statement, int column)
{
    const char *data = sqlite3_column_blob(statement, column);
    return (struct text){data, data ? (size_t)sqlite3_column_bytes(statement, column) : 0};
}

int64_t database_run(struct store *store, const char *sql, const struct binding *bindings)
{
    sqlite3_stmt *statement = database_query(store, sql, bindings);
    int64_t result = 0;
    while (database_next(store, statement))
        result = sqlite3_column_int64(statement, 0);
    return result;
}

int database_finish(struct store *store, const char *action, struct error *error)
{
    /* A reader may have stopped before its last row. */
    for (size_t i = 0; i < DATABASE_MAX_STATEMENTS && store->prepared[i].sql; i++)
        if (sqlite3_stmt_busy(store->prepared[i].statement))
            sqlite3_reset(store->prepared[i].statement);
    if (!sqlite3_get_autocommit(store->db))
        database_run(store, "COMMIT", NULL);
    if (store->status == SQLITE_OK)
        return 0;
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    store->status = SQLITE_OK;
    return error_set(error, SHOAL_ESTORAGE, "cannot %s: %s", action, store->problem);
}
