/* Work on a database from outside the daemon. Each tells on stdout what it did. */
#ifndef SHOAL_SESSIONS_UPKEEP_H
#define SHOAL_SESSIONS_UPKEEP_H

#include "proto/error.h"

/* Checks the file, and loads every session. Both this and a backup can run beside a daemon. */
int upkeep_check(const char *database, struct error *error);
int upkeep_back_up(const char *database, const char *copy, struct error *error);
/* Checks the backup first, and keeps the database that it replaces. */
int upkeep_restore(const char *database, const char *backup, struct error *error);

#endif
