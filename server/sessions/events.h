/* What watchers hear. Workers raise events, which travel to the loop with the request that caused
 * them, and so only once it is stored. There they join a feed: a bounded log of what one watch asks
 * for. A feed outlives its watchers for a while, so that they can resume.
 *
 * Feeds and watchers are the loop's. */
#ifndef SHOAL_SESSIONS_EVENTS_H
#define SHOAL_SESSIONS_EVENTS_H

#include <stdatomic.h>

#include "base/queue.h"
#include "proto/error.h"
#include "proto/limits.h"
#include "proto/pack.h"

/* What a watch asks for. */
struct interest {
    uint64_t feed;
    char pattern[LIMIT_NAME_BYTES + 1]; /* a name, or a prefix and '*' */
    double score;
    double silence; /* seconds; 0 to go by each session's pace */
};

/* The interests of all feeds at one moment. It never changes; threads share it by reference. */
struct interests {
    atomic_uint references;
    size_t n;
    struct interest items[];
};

/* Both accept NULL. */
struct interests *interests_retain(struct interests *interests);
void interests_release(struct interests *interests);

/* The pattern without its '*', if it has one. */
struct text interest_prefix(const struct interest *interest);
bool interest_covers(const struct interest *interest, struct text session);

struct event {
    struct job job; /* only its link is used */
    uint64_t feed;
    uint64_t id;
    struct pack body; /* a map */
    struct pack_entries entries;
};

/* Appends an event to `list`, from any thread, and returns its map for further entries. NULL if
 * memory runs out. */
struct pack_entries *event_raise(struct jobs *list, uint64_t feed, const char *type,
                                 struct text session);
void events_discard(struct jobs *list);

struct watcher {
    /* Called when the feed has grown. */
    void (*wake)(struct watcher *watcher);

    struct watcher *prev, *next;
    struct feed *feed;
    uint64_t seen; /* the id of the last event that it was given */
};

/* Starts zeroed. */
struct feeds {
    struct feed *all;
    struct interests *interests; /* NULL while there is no feed */
    uint64_t last_id;
};

void feeds_fini(struct feeds *feeds);

/* Starts after the event `after` or, if that is NULL, now. Errors: SHOAL_EBUSY. */
int feeds_watch(struct feeds *feeds, const struct interest *interest, const uint64_t *after,
                struct watcher *watcher, struct error *error);
void feeds_unwatch(struct watcher *watcher);

/* Takes the events over. */
void feeds_publish(struct feeds *feeds, struct jobs *events);
/* Closes the feeds that nobody came back to. */
void feeds_expire(struct feeds *feeds);

bool watcher_has_event(const struct watcher *watcher);
/* Writes the next event; one of type "missed" if the feed no longer has it. */
void watcher_pack_event(struct watcher *watcher, struct pack *pack);

#endif
