/* Adding whole sessions to a session. For the target's worker. */
#ifndef SHOAL_SESSIONS_MERGING_H
#define SHOAL_SESSIONS_MERGING_H

#include "sessions/session.h"

struct merge_source {
    const char *name;
    struct contents contents;
};

/* Adds the sources in their order, as if their rows had been sent after the session's own. A
 * session that does not exist is created like the first source.
 * Errors: SHOAL_ECONFLICT naming what differs, SHOAL_EINVALID, SHOAL_ETOO_LARGE, SHOAL_EBUSY. */
int session_merge(struct session *session, const struct merge_source *sources, size_t n,
                  const struct stamp *stamp, struct error *error);

#endif
