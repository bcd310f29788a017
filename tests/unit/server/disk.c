#include "disk.h"

#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <sys/param.h>
#include <unistd.h>
#include <utlist.h>

#include "require.h"

#define SECTOR_BYTES 512

/* A write; or, without bytes, a truncation to `offset`. */
struct change {
    struct change *prev, *next;
    size_t offset, size;
    char bytes[];
};

/* DISK_FILES of them, then SQLite's shared memory and the store's lock. */
static const char *const suffixes[] = {"", "-wal", "-journal", "-shm", ".lock"};

struct countdown disk_glitch, disk_outage;
_Thread_local bool countdown_paused;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char folder[MAXPATHLEN / 2];
    char paths[COUNT(suffixes)][MAXPATHLEN];
    struct disk_image synced;
    struct change *unsynced[DISK_FILES];
    atomic_bool broken;
    atomic_uint checkpoints;
} disk;

/* Ours are copies of SQLite's own tables, with a few entries replaced. */
static sqlite3_vfs *real_vfs, vfs;
static const sqlite3_io_methods *real_methods[DISK_FILES];
static sqlite3_io_methods methods[DISK_FILES];

static void enter(void)
{
    pthread_mutex_lock(&mutex);
    countdown_paused = true;
}

static void leave(void)
{
    countdown_paused = false;
    pthread_mutex_unlock(&mutex);
}

static void resize(struct pack *file, size_t size)
{
    size_t added = size > file->size ? size - file->size : 0;
    char *end = pack_extend(file, added);
    require(end);
    memset(end, 0, added);
    file->size = size;
}

static void put(struct pack *file, size_t offset, const char *bytes, size_t size)
{
    resize(file, MAX(file->size, offset + size));
    memcpy(file->data + offset, bytes, size);
}

static void apply(struct pack *file, const struct change *change)
{
    if (change->size > 0)
        put(file, change->offset, change->bytes, change->size);
    else
        resize(file, change->offset);
}

static void apply_torn(struct pack *file, const struct change *change, unsigned short random[3])
{
    for (size_t done = 0, size; done < change->size; done += size) {
        size = MIN(change->size - done, SECTOR_BYTES - (change->offset + done) % SECTOR_BYTES);
        if (erand48(random) < 0.5)
            put(file, change->offset + done, change->bytes + done, size);
    }
}

static void remember(enum disk_file file, sqlite3_int64 offset, const void *bytes, size_t size)
{
    enter();
    struct change *change = malloc(sizeof *change + size);
    require(change);
    *change = (struct change){.offset = (size_t)offset, .size = size};
    memcpy(change->bytes, bytes, size);
    DL_APPEND(disk.unsynced[file], change);
    leave();
}

static void make_durable(enum disk_file file)
{
    enter();
    for (struct change *change = disk.unsynced[file], *next; change; change = next) {
        next = change->next;
        apply(&disk.synced.files[file], change);
        free(change);
    }
    disk.unsynced[file] = NULL;
    leave();
}

static void forget(enum disk_file file)
{
    make_durable(file);
    pack_fini(&disk.synced.files[file]);
}

static bool change_fails(void)
{
    pthread_mutex_lock(&mutex);
    if (countdown_strikes(&disk_outage))
        disk.broken = true;
    pthread_mutex_unlock(&mutex);
    return countdown_strikes(&disk_glitch) || disk.broken;
}

static enum disk_file file_of(const sqlite3_file *handle)
{
    return (enum disk_file)(handle->pMethods - methods);
}

static enum disk_file file_at(const char *path)
{
    enum disk_file file = 0;
    while (path && file < DISK_FILES && strcmp(path, disk.paths[file]) != 0)
        file++;
    return path ? file : DISK_FILES;
}

static int on_write(sqlite3_file *handle, const void *bytes, int size, sqlite3_int64 offset)
{
    if (change_fails())
        return offset % 3 ? SQLITE_IOERR_WRITE : SQLITE_FULL;
    remember(file_of(handle), offset, bytes, (size_t)size);
    return real_methods[file_of(handle)]->xWrite(handle, bytes, size, offset);
}

static int on_truncate(sqlite3_file *handle, sqlite3_int64 size)
{
    if (change_fails())
        return SQLITE_IOERR_TRUNCATE;
    remember(file_of(handle), size, "", 0);
    return real_methods[file_of(handle)]->xTruncate(handle, size);
}

static int on_sync(sqlite3_file *handle, int flags)
{
    (void)flags;
    if (change_fails())
        return SQLITE_IOERR_FSYNC;
    make_durable(file_of(handle));
    disk.checkpoints += file_of(handle) == DISK_DATABASE;
    return SQLITE_OK;
}

static int on_open(sqlite3_vfs *self, const char *path, sqlite3_file *handle, int flags, int *out)
{
    (void)self;
    int status = real_vfs->xOpen(real_vfs, path, handle, flags, out);
    enum disk_file file = file_at(path);
    if (status != SQLITE_OK || file == DISK_FILES)
        return status;
    if (!real_methods[file]) {
        real_methods[file] = handle->pMethods;
        methods[file] = *handle->pMethods;
        methods[file].xWrite = on_write;
        methods[file].xTruncate = on_truncate;
        methods[file].xSync = on_sync;
    }
    handle->pMethods = &methods[file];
    return SQLITE_OK;
}

static int on_delete(sqlite3_vfs *self, const char *path, int sync_folder)
{
    (void)self, (void)sync_folder;
    if (disk.broken)
        return SQLITE_IOERR_DELETE;
    if (file_at(path) < DISK_FILES)
        forget(file_at(path));
    return real_vfs->xDelete(real_vfs, path, false);
}

/* Stands in for libc's: setting the store's reserve aside would take most of each restart. */
int posix_fallocate(int fd, off_t offset, off_t len)
{
    return ftruncate(fd, offset + len);
}

char *disk_mount(void)
{
    if (!real_vfs) {
        real_vfs = sqlite3_vfs_find(NULL);
        vfs = *real_vfs;
        vfs.zName = "simulated";
        vfs.xOpen = on_open;
        vfs.xDelete = on_delete;
        require(sqlite3_vfs_register(&vfs, true) == SQLITE_OK);
    }
    snprintf(disk.folder, sizeof disk.folder, "/dev/shm/shoal-XXXXXX");
    require(mkdtemp(disk.folder));
    for (size_t i = 0; i < COUNT(suffixes); i++)
        snprintf(disk.paths[i], sizeof disk.paths[i], "%s/shoal.db%s", disk.folder, suffixes[i]);
    return disk.paths[DISK_DATABASE];
}

static void wipe(void)
{
    for (enum disk_file file = 0; file < DISK_FILES; file++)
        forget(file);
    for (size_t i = 0; i < COUNT(suffixes); i++)
        unlink(disk.paths[i]);
    disk_mend();
}

void disk_unmount(void)
{
    wipe();
    require(rmdir(disk.folder) == 0);
}

void disk_mend(void)
{
    enter();
    disk.broken = false;
    leave();
}

bool disk_is_broken(void)
{
    return disk.broken;
}

unsigned disk_checkpoints(void)
{
    return disk.checkpoints;
}

/* Each unsynced change has arrived with that probability; half of the others are torn. */
static struct disk_image image_with(double arrived, unsigned short random[3])
{
    struct disk_image image = {0};
    enter();
    for (enum disk_file file = 0; file < DISK_FILES; file++) {
        pack_raw(&image.files[file], disk.synced.files[file].data, disk.synced.files[file].size);
        for (const struct change *change = disk.unsynced[file]; change; change = change->next) {
            if (erand48(random) < arrived)
                apply(&image.files[file], change);
            else if (arrived > 0 && erand48(random) < 0.5)
                apply_torn(&image.files[file], change, random);
        }
    }
    leave();
    return image;
}

struct disk_image disk_after_kill(void)
{
    return image_with(1, (unsigned short[3]){0});
}

struct disk_image disk_after_power_loss(unsigned short random[3])
{
    static const double shares[] = {0, 0.5, 0.95, 1};
    return image_with(shares[(size_t)nrand48(random) % COUNT(shares)], random);
}

void disk_image_fini(struct disk_image *image)
{
    for (enum disk_file file = 0; file < DISK_FILES; file++)
        pack_fini(&image->files[file]);
}

void disk_restore(const struct disk_image *image)
{
    wipe();
    for (enum disk_file file = 0; file < DISK_FILES; file++) {
        const struct pack *bytes = &image->files[file];
        if (bytes->size == 0)
            continue;
        pack_raw(&disk.synced.files[file], bytes->data, bytes->size);
        FILE *stream = fopen(disk.paths[file], "we");
        require(stream && fwrite(bytes->data, bytes->size, 1, stream) == 1 && fclose(stream) == 0);
    }
}
