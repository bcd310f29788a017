#include "sessions/patrol.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "sessions/session.h"
#include "sessions/sessions.h"
#include "sessions/worker.h"

#define MAX_ROUND_BYTES (64U << 10) /* of names; the rest expire in the next round */

struct search {
    struct store_listing listing;
    struct patrol *patrol;
    const struct interest *interest;
};

static bool note_expired(struct store_listing *listing, const struct store_entry *entry)
{
    struct pack *expired = &container_of(listing, struct search, listing)->patrol->expired;
    pack_raw(expired, entry->name.data, entry->name.size);
    pack_raw(expired, "", 1);
    return expired->size < MAX_ROUND_BYTES;
}

static bool note_silent(struct store_listing *listing, const struct store_entry *entry)
{
    struct search *search = container_of(listing, struct search, listing);
    if (!interest_covers(search->interest, entry->name))
        return false; /* a watch of one name is past it */
    struct pack_entries *event =
        event_raise(&search->patrol->request.events, search->interest->feed, "silent", entry->name);
    if (event)
        pack_double(pack_key(event, "last_arrival"), entry->last_arrival);
    return true;
}

/* A new watch hears of every session that is silent; later, of those that have just become so. */
static int find_silent(struct patrol *patrol, const struct interest *interest)
{
    struct search search = {
        .listing = {.order = LISTING_SILENT,
                    .prefix = interest_prefix(interest),
                    .from = interest->feed > patrol->last_feed ? 0 : patrol->from,
                    .until = patrol->until,
                    .silence = interest->silence,
                    .visit = note_silent},
        .patrol = patrol,
        .interest = interest,
    };
    return store_list(patrol->request.worker->reader, &search.listing, &patrol->request.error);
}

static int go_round(struct request *request)
{
    struct patrol *patrol = container_of(request, struct patrol, request);
    /* The time that the daemon was down does not count as idle. */
    struct search search = {
        .listing = {.order = LISTING_EXPIRED,
                    .from = patrol->started_at,
                    .until = patrol->until,
                    .visit = note_expired},
        .patrol = patrol,
    };
    int status = store_list(request->worker->reader, &search.listing, &request->error);
    const struct interests *interests = request->interests;
    for (size_t i = 0; status == 0 && interests && i < interests->n; i++)
        status = find_silent(patrol, &interests->items[i]);
    if (status < 0)
        return status;
    patrol->from = patrol->until;
    if (interests)
        patrol->last_feed = interests->items[0].feed; /* the newest comes first */
    return 0;
}

/* The session may have been used since the store was asked. */
static int expire(struct request *request)
{
    struct session *session = request->session;
    const struct state *state = session->contents.state;
    double seconds = state ? option_number(&state->settings->options, OPTION_EXPIRE, 0) : 0;
    double now = clock_unix();
    if (state && seconds > 0 && now - state->pulse.last_write >= seconds &&
        now - session->queried_at >= seconds) {
        log_info("session \"%s\" has expired", session->name);
        session_drop(session);
    }
    return 0;
}

int patrol_store_query(struct request *request)
{
    struct session *session = request->session;
    struct state *state = session->contents.state;
    double queried_at = atomic_exchange(&session->queried_at, 0);
    if (state && queried_at > state->pulse.last_write) {
        state->pulse.last_write = queried_at;
        saving_note(session, UNSAVED_SNAPSHOT);
    }
    return 0;
}

static void on_round_done(struct request *request)
{
    struct patrol *patrol = container_of(request, struct patrol, request);
    for (size_t at = 0; !patrol->expired.failed && at < patrol->expired.size;) {
        struct text name = text_of(patrol->expired.data + at);
        sessions_send_errand(patrol->sessions, name, expire);
        at += name.size + 1;
    }
    pack_fini(&patrol->expired);
    patrol->under_way = false;
}

void patrol_start(struct patrol *patrol, struct sessions *sessions)
{
    if (patrol->under_way)
        return;
    patrol->sessions = sessions;
    patrol->until = clock_unix();
    if (patrol->started_at == 0)
        patrol->started_at = patrol->until;
    patrol->request = (struct request){.run = go_round, .done = on_round_done};
    patrol->under_way = sessions_submit(sessions, (struct text){0}, &patrol->request) == 0;
}
