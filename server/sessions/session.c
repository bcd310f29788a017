#include "sessions/session.h"

#include <errno.h>

#include "base/failure.h"
#include "base/log.h"
#include "sessions/snapshot.h"
#include "sessions/solving.h"
#include "sessions/worker.h"

static struct decoder decoder_of(const struct encoder *record)
{
    return (struct decoder){.at = record->data, .left = record->size};
}

static int decode(struct session *session, const struct encoder *records)
{
    struct decoder snapshot = decoder_of(&records[RECORD_SNAPSHOT]);
    struct decoder journal = decoder_of(&records[RECORD_JOURNAL]);
    struct decoder model = decoder_of(&records[RECORD_MODEL]);
    int status = snapshot_decode(&snapshot, &session->state);
    if (status == 0)
        status = journal_replay(session->state, &journal);
    if (status == 0 && model.left > 0)
        status = solution_decode(&model, &session->served);
    return status;
}

int session_load(struct session *session, struct error *error)
{
    struct stored_session stored;
    int status = store_load(session->worker->reader, session->name, &stored, error);
    if (status == 0 && stored.exists) {
        int problem = stored.damaged ? -EBADMSG : decode(session, stored.records);
        if (problem < 0)
            session_unload(session);
        if (problem == -ENOMEM)
            status = error_no_memory(error);
        session->damaged = problem == -EBADMSG;
        if (session->damaged)
            log_line("session \"%s\" is damaged in the database, and is left as it is",
                     session->name);
    }
    session->loaded = status == 0;
    session->revision = stored.revision;
    session->saving.journal_bytes = stored.records[RECORD_JOURNAL].size;
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        encoder_fini(&stored.records[kind]);
    return status;
}

void session_unload(struct session *session)
{
    solving_forget(session);
    state_free(session->state);
    session->state = NULL;
    session->loaded = session->damaged = false;
}

struct view session_view(const struct session *session)
{
    const struct state *state = session->state;
    if (!state)
        return (struct view){0};
    return (struct view){state->settings, session->served, state->version, state->weight};
}

int session_give_up(struct session *session, struct error *error)
{
    int status = error_no_memory(error);
    saving_roll_back(session, error);
    return status;
}

int session_configure(struct session *session, struct settings *settings, struct error *error)
{
    if (!session->state)
        session->state = state_new();
    if (!session->state || state_configure(session->state, settings) < 0)
        return session_give_up(session, error);
    saving_note(session, UNSAVED_SNAPSHOT);
    return 0;
}

int session_add(struct session *session, const struct batch *batch, const struct stamp *stamp,
                const struct assignment *decisions, struct error *error)
{
    struct state *state = session->state;
    if (tally_note_ignored(&state->tally, batch))
        saving_note(session, UNSAVED_SNAPSHOT);
    saving_note_batch(session, batch, stamp);
    if (state_add(state, batch, stamp, decisions) < 0)
        return session_give_up(session, error);
    /* The summary of a facility session is its model. */
    if (settings_are_facility(state->settings) && batch->rows.n > 0)
        session->revision++;
    return 0;
}

void session_drop(struct session *session)
{
    session_unload(session);
    session->loaded = true;
    saving_note(session, UNSAVED_ERASE);
}
