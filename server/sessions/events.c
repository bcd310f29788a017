#include "sessions/events.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"

struct feed {
    struct feed *next;
    struct interest interest;
    struct watcher *watchers;
    double left_at;       /* by its last watcher */
    uint64_t whole_after; /* it has every event with a higher id */
    size_t first, n;
    struct event *ring[LIMIT_FEED_EVENTS];
};

struct interests *interests_retain(struct interests *interests)
{
    if (interests)
        interests->references++;
    return interests;
}

void interests_release(struct interests *interests)
{
    if (interests && --interests->references == 0)
        free(interests);
}

struct text interest_prefix(const struct interest *interest)
{
    struct text pattern = text_of(interest->pattern);
    pattern.size -= pattern.data[pattern.size - 1] == '*';
    return pattern;
}

bool interest_covers(const struct interest *interest, struct text session)
{
    struct text prefix = interest_prefix(interest);
    return interest->pattern[prefix.size] ? text_starts_with(session, prefix)
                                          : text_equal(session, prefix);
}

struct pack_entries *event_raise(struct jobs *list, uint64_t feed, const char *type,
                                 struct text session)
{
    struct event *event = calloc(1, sizeof *event);
    if (!event)
        return NULL;
    event->feed = feed;
    event->entries = pack_entries(&event->body);
    pack_string(pack_key(&event->entries, "type"), type);
    pack_text(pack_key(&event->entries, "session"), session);
    jobs_push(list, &event->job);
    return &event->entries;
}

static void event_free(struct event *event)
{
    pack_fini(&event->body);
    free(event);
}

void events_discard(struct jobs *list)
{
    for (struct job *job; (job = jobs_pop(list));)
        event_free(container_of(job, struct event, job));
}

static struct event *event_at(const struct feed *feed, size_t position)
{
    return feed->ring[(feed->first + position) % LIMIT_FEED_EVENTS];
}

static void drop_oldest(struct feed *feed)
{
    feed->whole_after = event_at(feed, 0)->id;
    event_free(event_at(feed, 0));
    feed->first++;
    feed->n--;
}

static void feed_free(struct feeds *feeds, struct feed *feed)
{
    LL_DELETE(feeds->all, feed);
    while (feed->n > 0)
        drop_oldest(feed);
    free(feed);
}

void feeds_fini(struct feeds *feeds)
{
    while (feeds->all)
        feed_free(feeds, feeds->all);
    interests_release(feeds->interests);
}

/* Ids follow the clock in microseconds, so those of an earlier run of the daemon are lower. */
static uint64_t next_id(struct feeds *feeds)
{
    uint64_t now = (uint64_t)(1e6 * clock_unix());
    feeds->last_id = now > feeds->last_id ? now : feeds->last_id + 1;
    return feeds->last_id;
}

static size_t count_feeds(const struct feeds *feeds)
{
    size_t n = 0;
    for (const struct feed *feed = feeds->all; feed; feed = feed->next)
        n++;
    return n;
}

/* False if memory runs out. */
static bool list_interests(struct feeds *feeds)
{
    size_t n = count_feeds(feeds);
    struct interests *interests = NULL;
    if (n > 0) {
        interests = calloc(1, sizeof *interests + n * sizeof *interests->items);
        if (!interests)
            return false;
        interests->references = 1;
        for (const struct feed *feed = feeds->all; feed; feed = feed->next)
            interests->items[interests->n++] = feed->interest;
    }
    interests_release(feeds->interests);
    feeds->interests = interests;
    return true;
}

static bool is_same(const struct interest *a, const struct interest *b)
{
    return strcmp(a->pattern, b->pattern) == 0 && a->score == b->score && a->silence == b->silence;
}

/* Closes the feed that has been without watchers the longest, if there is one. */
static bool make_room(struct feeds *feeds)
{
    struct feed *oldest = NULL;
    for (struct feed *feed = feeds->all; feed; feed = feed->next)
        if (!feed->watchers && (!oldest || feed->left_at < oldest->left_at))
            oldest = feed;
    if (oldest)
        feed_free(feeds, oldest);
    return oldest;
}

static int open_feed(struct feeds *feeds, const struct interest *interest, struct feed **out,
                     struct error *error)
{
    if (count_feeds(feeds) >= LIMIT_FEEDS && !make_room(feeds))
        return error_set(error, SHOAL_EBUSY,
                         "%d different watches are running; watch a prefix in place of many names",
                         LIMIT_FEEDS);
    struct feed *feed = *out = calloc(1, sizeof *feed);
    if (!feed)
        return error_no_memory(error);
    feed->interest = *interest;
    feed->interest.feed = feed->whole_after = next_id(feeds);
    LL_PREPEND(feeds->all, feed);
    if (list_interests(feeds))
        return 0;
    feed_free(feeds, feed);
    return error_no_memory(error);
}

int feeds_watch(struct feeds *feeds, const struct interest *interest, const uint64_t *after,
                struct watcher *watcher, struct error *error)
{
    struct feed *feed = feeds->all;
    while (feed && !is_same(&feed->interest, interest))
        feed = feed->next;
    /* A deserted feed has told of what is going on already, so a newcomer needs a fresh one. */
    if (feed && !feed->watchers && !after) {
        feed_free(feeds, feed);
        feed = NULL;
    }
    if (!feed && open_feed(feeds, interest, &feed, error) < 0)
        return error->code;
    watcher->feed = feed;
    /* An id that was not given out yet is from before the clock was set back. */
    watcher->seen = !after ? feeds->last_id : *after <= feeds->last_id ? *after : 0;
    DL_APPEND(feed->watchers, watcher);
    return 0;
}

void feeds_unwatch(struct watcher *watcher)
{
    DL_DELETE(watcher->feed->watchers, watcher);
    watcher->feed->left_at = clock_steady();
}

static void publish(struct feeds *feeds, struct event *event)
{
    struct feed *feed = feeds->all;
    while (feed && feed->interest.feed != event->feed)
        feed = feed->next;
    event->id = next_id(feeds);
    pack_uint(pack_key(&event->entries, "id"), event->id);
    pack_double(pack_key(&event->entries, "at"), clock_unix());
    if (!feed || event->body.failed) {
        event_free(event);
        return;
    }
    if (feed->n == LIMIT_FEED_EVENTS)
        drop_oldest(feed);
    feed->ring[(feed->first + feed->n++) % LIMIT_FEED_EVENTS] = event;
    struct watcher *watcher;
    struct watcher *next;
    DL_FOREACH_SAFE (feed->watchers, watcher, next)
        watcher->wake(watcher);
}

void feeds_publish(struct feeds *feeds, struct jobs *events)
{
    for (struct job *job; (job = jobs_pop(events));)
        publish(feeds, container_of(job, struct event, job));
}

void feeds_expire(struct feeds *feeds)
{
    for (struct feed **link = &feeds->all; *link;) {
        struct feed *feed = *link;
        if (feed->watchers || clock_steady() - feed->left_at <= LIMIT_RESUME_SECONDS) {
            link = &feed->next;
        } else {
            feed_free(feeds, feed);
            list_interests(feeds);
        }
    }
}

bool watcher_has_event(const struct watcher *watcher)
{
    const struct feed *feed = watcher->feed;
    return watcher->seen < (feed->n > 0 ? event_at(feed, feed->n - 1)->id : feed->whole_after);
}

static void pack_missed(struct watcher *watcher, struct pack *pack)
{
    struct pack_entries map = pack_entries(pack);
    pack_string(pack_key(&map, "type"), "missed");
    pack_string(pack_key(&map, "session"), watcher->feed->interest.pattern);
    pack_double(pack_key(&map, "since"), 1e-6 * (double)watcher->seen);
    watcher->seen = watcher->feed->whole_after;
    pack_uint(pack_key(&map, "id"), watcher->seen);
    pack_double(pack_key(&map, "at"), 1e-6 * (double)watcher->seen);
}

void watcher_pack_event(struct watcher *watcher, struct pack *pack)
{
    const struct feed *feed = watcher->feed;
    if (watcher->seen < feed->whole_after) {
        pack_missed(watcher, pack);
        return;
    }
    size_t position = feed->n - 1;
    while (position > 0 && event_at(feed, position - 1)->id > watcher->seen)
        position--;
    const struct event *event = event_at(feed, position);
    pack_raw(pack, event->body.data, event->body.size);
    watcher->seen = event->id;
}
