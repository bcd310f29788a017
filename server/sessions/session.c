#include "sessions/session.h"

#include <errno.h>

#include "base/clock.h"
#include "base/failure.h"

#include "sessions/solving.h"
#include "sessions/worker.h"

#define FACILITY_BYTES_PER_DIM 24 /* a mean, an example and an anchor */

int session_load(struct session *session, struct error *error)
{
    struct loading loading;
    int status =
        contents_load(session->worker->reader, session->name, &session->contents, &loading, error);
    session->loaded = status == 0;
    session->damaged = loading.damaged;
    session->revision = loading.revision;
    session->saving.journal_bytes = loading.journal_bytes;
    session->saving.kept_bytes = session->contents.kept.size;
    return status;
}

void session_unload(struct session *session)
{
    solving_forget(session);
    contents_fini(&session->contents);
    events_discard(&session->monitor.events);
    session->paging = (struct kept_cursor){0};
    session->loaded = session->damaged = false;
}

struct view session_view(const struct session *session)
{
    const struct state *state = session->contents.state;
    if (!state)
        return (struct view){0};
    struct summary_stats stats = state_summary_stats(state);
    return (struct view){
        .settings = state->settings,
        .served = session->contents.served,
        .version = state->version,
        .weight = stats.weight,
        .present = stats.present,
        .pinned = state->pinned,
    };
}

void session_describe(const struct session *session, struct pack_entries *map)
{
    state_describe(session->contents.state, session->name, session_bytes(session), map);
}

static size_t solution_bytes(const struct solution *solution)
{
    return solution ? sizeof *solution + model_bytes(solution->model) : 0;
}

size_t session_bytes(const struct session *session)
{
    const struct contents *contents = &session->contents;
    size_t bytes = sizeof *session + contents->kept.size + transfers_bytes(session->transfers) +
                   solution_bytes(contents->served) + solution_bytes(contents->on_kept);
    for (size_t i = 0; i < SESSION_EXPLORATORY_MODELS; i++)
        bytes += solution_bytes(session->exploratory[i]);
    return bytes + (contents->state ? state_bytes(contents->state) : 0);
}

int session_new_settings(const struct session *session, const struct options *given,
                         struct settings **out, struct error *error)
{
    struct crews *crews = session->worker->crews;
    pthread_mutex_lock(&crews->templates_mutex);
    int status = templates_apply(crews->templates, session->name, given, out, error);
    pthread_mutex_unlock(&crews->templates_mutex);
    return status;
}

int session_check_size(const struct session *session, size_t bytes, struct error *error)
{
    size_t share = session->worker->crews->options.max_memory / SESSIONS_LARGEST_SHARE;
    size_t most = share < LIMIT_KEPT_BYTES ? share : LIMIT_KEPT_BYTES;
    if (bytes <= most)
        return 0;
    return error_set(error, SHOAL_ETOO_LARGE,
                     "that would take %zu MiB, but a session may hold %zu MiB%s", bytes >> 20,
                     most >> 20, most == share ? " under the server's max-memory" : "");
}

int session_check_room(const struct session *session, size_t more_bytes, struct error *error)
{
    return session_check_size(session, session_bytes(session) + more_bytes, error);
}

/* Whether the session can have these settings, when its summary is full too. A new one is counted
 * from here on. */
static int admit(struct session *session, const struct settings *settings, struct error *error)
{
    struct crews *crews = session->worker->crews;
    const struct summary_options *summary = &settings->summary;
    if (session_check_size(
            session, (size_t)summary->capacity * summary->dims * FACILITY_BYTES_PER_DIM, error) < 0)
        return error->code;
    if (session->contents.state || session->damaged || session->saving.changes.creates)
        return 0;
    if (++crews->unstored_sessions + store_stats(crews->writer).sessions >
        crews->options.max_sessions) {
        crews->unstored_sessions--;
        return error_set(error, SHOAL_ETOO_LARGE,
                         "the server has its %zu sessions; drop some, or raise max-sessions",
                         crews->options.max_sessions);
    }
    session->saving.changes.creates = true;
    return 0;
}

int session_give_up(struct session *session, struct error *error)
{
    int status = error_no_memory(error);
    saving_roll_back(session, error);
    return status;
}

int session_configure(struct session *session, struct settings *settings, struct error *error)
{
    struct state **state = &session->contents.state;
    if (admit(session, settings, error) < 0)
        return error->code;
    if (!*state)
        *state = state_new();
    if (!*state || state_configure(*state, settings) < 0)
        return session_give_up(session, error);
    (*state)->pulse.last_write = clock_unix();
    saving_note(session, UNSAVED_SNAPSHOT);
    return 0;
}

void session_pin(struct session *session, bool pinned)
{
    solving_stop_served(session);
    session->contents.state->pinned = pinned;
    session->contents.state->pin_at = 0;
    saving_note(session, UNSAVED_SNAPSHOT);
}

static int keep_points(struct contents *contents, const struct batch *batch)
{
    int status = 0;
    for (struct run run = {0}; status == 0 && batch_next_run(batch, &run);)
        status = kept_append(&contents->kept, contents->state->rows + run.row,
                             rows_slice(batch->rows, run.index, run.n),
                             batch->weights ? batch->weights + run.index : NULL);
    return status;
}

/* The pinned model has seen exactly the points up to the mark, wherever in the batch that is. */
static int add_across_pin(struct session *session, const struct batch *batch,
                          const struct stamp *stamp)
{
    struct state *state = session->contents.state;
    struct batch head;
    struct batch tail;
    batch_split(batch, state->pin_at > state->count ? state->pin_at - state->count : 0, &head,
                &tail);
    saving_note(session, UNSAVED_SNAPSHOT);
    int status = state_add(state, &head, stamp, NULL);
    if (status == 0 && state_summary_stats(state).facilities > 0) {
        status = solving_serve_now(session);
        session_pin(session, true);
    }
    if (status == 0)
        status = state_add(state, &tail, &(struct stamp){.arrival = stamp->arrival}, NULL);
    return status;
}

int session_add(struct session *session, const struct batch *batch, const struct stamp *stamp,
                const struct assignment *decisions, struct error *error)
{
    struct state *state = session->contents.state;
    uint32_t facilities = state_summary_stats(state).facilities;
    if (tally_note_ignored(&state->tally, batch))
        saving_note(session, UNSAVED_SNAPSHOT);
    saving_note_batch(session, batch, stamp);

    int status = state->settings->keeps_points ? keep_points(&session->contents, batch) : 0;
    if (status == 0)
        status = state->pin_at > 0 && state->count + batch->rows.n >= state->pin_at
                     ? add_across_pin(session, batch, stamp)
                     : state_add(state, batch, stamp, decisions);
    if (status < 0)
        return session_give_up(session, error);

    /* The summary of a facility session is its model. */
    if (settings_are_facility(state->settings) && batch->rows.n > 0) {
        session->revision++;
        monitor_note_openings(session, facilities, state_summary_stats(state).facilities);
    }
    return 0;
}

/* The new contents' model takes its ids from `old`; if they have none, `old` stays for that. */
static int inherit_ids(struct contents *contents, const struct solution *old)
{
    if (!contents->served) {
        contents->served = solution_new();
        if (!contents->served)
            return -ENOMEM;
        contents->served->goal.k = GOAL_FORERUNNER;
    }
    struct model *own = contents->served->model;
    struct model *renumbered;
    int status = model_renumber(own ? own : old->model, old->model, &renumbered);
    if (status == 0) {
        model_free(own);
        contents->served->model = renumbered;
    }
    return status;
}

/* Names go with ids, so the session's own stay. */
static int inherit_names(struct state *state, const struct settings *old, struct error *error)
{
    struct options options = state->settings->options;
    options.given = (options.given & ~OPT(NAMES)) | (old->options.given & OPT(NAMES));
    options.values[OPTION_NAMES] = old->options.values[OPTION_NAMES];
    struct settings *settings = NULL;
    int status = settings_derive(NULL, &options, &settings, error);
    if (status == 0 && state_configure(state, settings) < 0)
        status = error_no_memory(error);
    settings_release(settings);
    return status;
}

static void give_revision(struct session *session, struct solution *solution, enum unsaved what)
{
    if (solution) {
        solution->revision = ++session->revision;
        saving_note(session, what);
    }
}

int session_replace(struct session *session, struct contents *contents, struct error *error)
{
    struct contents *own = &session->contents;
    if (own->served && !settings_are_facility(contents->state->settings)) {
        if (inherit_ids(contents, own->served) < 0)
            return error_no_memory(error);
        if (inherit_names(contents->state, own->state->settings, error) < 0)
            return error->code;
    }
    if (admit(session, contents->state->settings, error) < 0)
        return error->code;
    marks_fini(&contents->state->marks);
    if (own->state) {
        contents->state->marks = own->state->marks;
        own->state->marks = (struct marks){0};
    }

    session_drop(session);
    *own = *contents;
    *contents = (struct contents){0};
    own->state->pulse.last_write = clock_unix();
    session->revision++;
    saving_note(session, UNSAVED_SNAPSHOT);
    give_revision(session, own->on_kept, UNSAVED_KEPT_MODEL);
    give_revision(session, own->served, UNSAVED_MODEL);
    return 0;
}

void session_drop(struct session *session)
{
    session_unload(session);
    monitor_fini(&session->monitor);
    session->monitor = (struct monitor){0};
    session->loaded = true;
    saving_note(session, UNSAVED_ERASE);
}
