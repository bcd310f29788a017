/* What happens because nothing does: sessions expire, and fall silent. The patrol finds them in the
 * store, so they need not be in memory. For the loop's thread. */
#ifndef SHOAL_SESSIONS_PATROL_H
#define SHOAL_SESSIONS_PATROL_H

#include "sessions/request.h"

struct sessions;

/* Starts zeroed. */
struct patrol {
    struct sessions *sessions;
    struct request request;
    bool under_way;
    double started_at;   /* the first round, in Unix seconds */
    double from, until;  /* the time that this round covers */
    uint64_t last_feed;  /* the newest that an earlier round has served */
    struct pack expired; /* names, each with its NUL */
};

/* Starts a round, unless the last is still under way. */
void patrol_start(struct patrol *patrol, struct sessions *sessions);

/* An errand: stores a session's latest query as if it were a write, so that the session can leave
 * memory without expiring early. */
int patrol_store_query(struct request *request);

#endif
