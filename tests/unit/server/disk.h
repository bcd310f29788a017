/* A simulated disk: a SQLite VFS over real files in shared memory, which knows what has been
 * synced. A change is a write, a sync or a truncation. */
#ifndef SHOAL_TESTS_DISK_H
#define SHOAL_TESTS_DISK_H

#include "countdown.h"
#include "proto/pack.h"

extern struct countdown disk_glitch; /* that change fails */
extern struct countdown disk_outage; /* that change fails, and all others until disk_mend */

/* Makes it SQLite's default, and returns a path for the database, which lasts until unmounting. */
char *disk_mount(void);
void disk_unmount(void);

void disk_mend(void);
bool disk_is_broken(void);

/* How often the database file itself has been synced, which ends a checkpoint. */
unsigned disk_checkpoints(void);

enum disk_file {
    DISK_DATABASE,
    DISK_LOG,
    DISK_ROLLBACK_JOURNAL,
    DISK_FILES,
};

struct disk_image {
    struct pack files[DISK_FILES];
};

/* What kill -9 would leave now: all that was written. */
struct disk_image disk_after_kill(void);
/* What power loss might leave now: all that was synced, and any sectors of the rest.
 * `random` is the state of erand48. */
struct disk_image disk_after_power_loss(unsigned short random[3]);
void disk_image_fini(struct disk_image *image);

/* Makes it a sound disk that holds the image. The database must be closed. */
void disk_restore(const struct disk_image *image);

#endif
