/* A shoald for this run alone, on a free port and a temporary database. */
#ifndef SHOAL_CLI_PRIVATE_DAEMON_H
#define SHOAL_CLI_PRIVATE_DAEMON_H

/* Returns its address. However this program ends, the daemon stops and its files go. */
const char *private_daemon_start(void);

#endif
