/* Keeping room on the disk. When it is full even a DELETE fails, so a file beside the database
 * holds a reserve, which is given up then for drops and for the models that reads need. */
#include <fcntl.h>
#include <unistd.h>

#include "store/database.h"

#define RESERVE_BYTES ((off_t)4 << 20)

bool database_reserve(struct store *writer)
{
    /* Twice the reserve, or the room that it has just given up would pass for a mended disk. */
    bool room = posix_fallocate(writer->reserve_fd, 0, 2 * RESERVE_BYTES) == 0;
    return ftruncate(writer->reserve_fd, room ? RESERVE_BYTES : 0) == 0 && room;
}

bool store_recover(struct store *writer)
{
    /* If it was the log that could not grow, this lets it start over. */
    sqlite3_wal_checkpoint(writer->db, NULL);
    if (!database_reserve(writer))
        return false;
    database_run(writer, "BEGIN IMMEDIATE", NULL);
    database_run(writer, "PRAGMA user_version = " DATABASE_FORMAT_TEXT, NULL);
    return database_finish(writer, "write", &(struct error){0}) == 0;
}

bool store_shrink(struct store *writer)
{
    if (!writer->shrinkable)
        return false;
    database_run(writer, "PRAGMA incremental_vacuum(512)", NULL);
    writer->shrinkable = database_run(writer, "PRAGMA freelist_count", NULL) > 0;
    if (database_finish(writer, "write", &(struct error){0}) < 0)
        writer->shrinkable = false;
    if (!writer->shrinkable)
        sqlite3_wal_checkpoint_v2(writer->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    return writer->shrinkable;
}
