/* Keeping room on the disk. When it is full even a DELETE fails, so a file beside the database
 * holds a reserve, which is given up then for drops and for the models that reads need. */
#include <fcntl.h>
#include <unistd.h>

#include "store/database.h"

#define SHRINK_PAGES 256
#define CHECKPOINT_WAIT_MS 20
#define RESERVE_BYTES ((off_t)4 << 20)

bool database_reserve(struct store *writer)
{
    /* Twice the reserve, or the room that it has just given up would pass for a mended disk. */
    bool room = posix_fallocate(writer->reserve_fd, 0, 2 * RESERVE_BYTES) == 0;
    return ftruncate(writer->reserve_fd, room ? RESERVE_BYTES : 0) == 0 && room;
}

bool store_recover(struct store *writer)
{
    /* If it was the log that could not grow, a checkpoint lets it start over. But on a full disk,
     * one would eat the reserve. */
    if (!writer->cramped)
        sqlite3_wal_checkpoint(writer->db, NULL);
    writer->cramped = !database_reserve(writer);
    sqlite3_wal_autocheckpoint(writer->db, writer->cramped ? 0 : DATABASE_LOG_PAGES);
    if (writer->cramped)
        return false;
    database_run(writer, "BEGIN IMMEDIATE", NULL);
    database_run(writer, "PRAGMA user_version = " DATABASE_FORMAT_TEXT, NULL);
    return database_finish(writer, "write", &(struct error){0}) == 0;
}

bool store_shrink(struct store *writer)
{
    if (!writer->shrinkable)
        return false;
    database_run(writer, "PRAGMA incremental_vacuum(" DATABASE_TEXT_OF(SHRINK_PAGES) ")", NULL);
    bool more = database_run(writer, "PRAGMA freelist_count", NULL) > 0;
    bool failed = database_finish(writer, "write", &(struct error){0}) < 0;
    writer->shrinkable = more || failed;
    if (more && !failed)
        return true;
    /* Only now do the files get shorter. It must not wait for a backup that is being read. */
    sqlite3_busy_timeout(writer->db, CHECKPOINT_WAIT_MS);
    sqlite3_wal_checkpoint_v2(writer->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(writer->db, DATABASE_BUSY_MS);
    return false;
}
