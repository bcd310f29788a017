/* Options for the sessions that do not exist yet, by name pattern. */
#ifndef SHOAL_SESSIONS_TEMPLATES_H
#define SHOAL_SESSIONS_TEMPLATES_H

#include "sessions/settings.h"

/* A list, which does not change while the daemon runs. */
struct template
{
    struct template *next;
    char *pattern; /* as for fnmatch */
    struct document document;
    struct options options;
};

/* Appends a template with the options in `encoded`, a map. Errors: as settings_derive. */
int templates_add(struct template **list, const char *pattern, struct text encoded,
                  struct error *error);
void templates_free(struct template *list);

/* The settings of a new session: `given` over the first template that matches, unless `given` asks
 * for another method. Errors: as settings_derive. */
int templates_apply(const struct template *list, const char *name, const struct options *given,
                    struct settings **out, struct error *error);

#endif
