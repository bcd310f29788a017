/* One named stream, as its worker sees it. Whatever changes it goes through these functions, which
 * see to it that the change is stored. An int result is 0 or a negative code, with `error` filled
 * in; the session is then as it was stored. */
#ifndef SHOAL_SESSIONS_SESSION_H
#define SHOAL_SESSIONS_SESSION_H

#include <uthash.h>

#include "sessions/monitor.h"
#include "sessions/saving.h"
#include "sessions/transfer.h"

#define SESSION_EXPLORATORY_MODELS 4

struct session {
    /* The loop's. While nothing is in flight, no other thread refers to the session. */
    UT_hash_handle hh;
    size_t in_flight;
    struct view published;
    struct session *prev, *next; /* in order of use */
    size_t bytes;
    bool resident;
    _Atomic double queried_at; /* for a model, in Unix seconds; the worker writes it too */

    /* The worker's. */
    struct worker *worker;
    bool loaded;
    bool damaged; /* it is stored, but cannot be read */
    struct contents contents;
    uint64_t revision; /* the highest that this name has used */
    struct solution *exploratory[SESSION_EXPLORATORY_MODELS]; /* the latest first */
    struct solving *solves;
    struct request *parked; /* in order of arrival */
    struct saving saving;
    struct monitor monitor;
    struct transfer *transfers;
    struct kept_cursor paging; /* where `labels` stopped */

    char name[];
};

/* Reads the snapshot, journal and model. */
int session_load(struct session *session, struct error *error);
/* Forgets all that is in memory, and ends the solves. */
void session_unload(struct session *session);

/* Borrowed, until the session changes. */
struct view session_view(const struct session *session);

void session_describe(const struct session *session, struct pack_entries *map);

/* About the memory that it holds. */
size_t session_bytes(const struct session *session);

/* The settings that it would be created with. Errors: as settings_derive. */
int session_new_settings(const struct session *session, const struct options *given,
                         struct settings **out, struct error *error);

/* Errors: SHOAL_ETOO_LARGE, if it may not hold so many bytes, or so many more. */
int session_check_size(const struct session *session, size_t bytes, struct error *error);
int session_check_room(const struct session *session, size_t more_bytes, struct error *error);

/* Creates the session, or gives it settings derived from its own. */
int session_configure(struct session *session, struct settings *settings, struct error *error);

/* As state_add, keeping the points and pinning the model as the settings say. */
int session_add(struct session *session, const struct batch *batch, const struct stamp *stamp,
                const struct assignment *decisions, struct error *error);

/* Freezes the served model, which must exist, or lets it follow the stream again. */
void session_pin(struct session *session, bool pinned);

/* Puts `contents`, which it takes over, in the place of the session's own. Producers' marks stay,
 * and clusters that persist keep their ids. */
int session_replace(struct session *session, struct contents *contents, struct error *error);

void session_drop(struct session *session);

/* For a change that ran out of memory halfway: goes back to what is stored, and fails the requests
 * that saw more. Errors: SHOAL_EBUSY, always. */
int session_give_up(struct session *session, struct error *error);

#endif
