/* Where the database is, if nobody says. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "config/config.h"

int config_default_db(struct config *config, struct error *error)
{
    char path[PATH_MAX];
    const char *directory;
    if ((directory = getenv("STATE_DIRECTORY")) && *directory) /* systemd's may be a list */
        snprintf(path, PATH_MAX, "%.*s/shoal.db", (int)strcspn(directory, ":"), directory);
    else if ((directory = getenv("XDG_STATE_HOME")) && *directory == '/')
        snprintf(path, PATH_MAX, "%s/shoal/shoal.db", directory);
    else if ((directory = getenv("HOME")) && *directory)
        snprintf(path, PATH_MAX, "%s/.local/state/shoal/shoal.db", directory);
    else
        return error_set(error, SHOAL_ESTORAGE, "HOME is not set; name a database with --db");

    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0700) < 0 && errno != EEXIST)
            return error_set(error, SHOAL_ESTORAGE, "cannot make %s: %s; name a database with --db",
                             path, strerror(errno));
        *slash = '/';
    }
    return config_set(config, "db", path, error);
}
