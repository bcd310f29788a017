/* A batch goes to the journal until the journal would outgrow a snapshot; then a snapshot is
 * written in its place. So a slow sensor costs a small row, and a fire hose one snapshot a commit,
 * however many points that covers. The longer a fire hose's commit waits, the less it costs for
 * each point, so it waits while batches keep coming, in proportion to what it will write. */
#include "sessions/saving.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"

#include "sessions/session.h"
#include "sessions/snapshot.h"
#include "sessions/storing.h"

#define MIN_JOURNAL_BYTES (16U << 10) /* a smaller snapshot saves no page */
#define BULK_BYTES (64U << 10)        /* less than this is never made to wait */

/* A commit waits for a further batch about as long as it will take itself, */
#define COMMIT_SECONDS_PER_BYTE 2e-9
#define MIN_LINGER_SECONDS 0.001
#define MAX_LINGER_SECONDS 0.010
/* and for all of them together this many times as long. */
#define PATIENCE 30

void saving_note(struct session *session, enum unsaved what)
{
    struct saving *saving = &session->saving;
    if (!saving->changes.unsaved)
        DL_APPEND2(session->worker->changed, session, saving.prev, saving.next);
    if (what == UNSAVED_ERASE)
        saving->changes.unsaved = saving->kept_bytes = 0;
    if (what == UNSAVED_ERASE || what == UNSAVED_SNAPSHOT) {
        encoder_fini(&saving->changes.journal);
        saving->journal_bytes = 0;
    }
    saving->changes.unsaved |= what;
}

void saving_note_batch(struct session *session, const struct batch *batch,
                       const struct stamp *stamp)
{
    struct saving *saving = &session->saving;
    struct changes *changes = &saving->changes;
    size_t size = batch_encoded_size(batch);
    if (changes->batches++ == 0)
        changes->first_at = clock_steady();
    changes->batch_bytes += size;
    changes->last_at = 0; /* stamped once the worker has run out of requests */

    if ((changes->unsaved & UNSAVED_SNAPSHOT) ||
        saving->journal_bytes + size > MIN_JOURNAL_BYTES + snapshot_size(session->contents.state)) {
        saving_note(session, UNSAVED_SNAPSHOT);
        return;
    }
    size_t before = changes->journal.size;
    journal_encode(session->contents.state, batch, stamp, &changes->journal);
    saving->journal_bytes += changes->journal.size - before;
    saving_note(session, UNSAVED_JOURNAL);
}

void saving_release(struct request *request)
{
    struct saving *saving = &request->session->saving;
    if (saving->changes.unsaved) {
        saving->changes.urgent |= request->kind != REQUEST_INGEST;
        jobs_push(&saving->changes.held, &request->job);
    } else {
        jobs_push(saving->committing ? &saving->held : &request->worker->outbox, &request->job);
    }
}

static void clear_changes(struct session *session)
{
    struct saving *saving = &session->saving;
    if (saving->changes.unsaved)
        DL_DELETE2(session->worker->changed, session, saving.prev, saving.next);
    encoder_fini(&saving->changes.journal);
    session->worker->crews->unstored_sessions -= saving->changes.creates;
    saving->changes = (struct changes){0};
}

static void fail_requests(const struct jobs *requests, const struct error *error)
{
    for (struct job *job = requests->first; job; job = job->next) {
        struct request *request = container_of(job, struct request, job);
        request->error = *error;
        view_release(&request->view);
        events_discard(&request->events);
    }
}

void saving_roll_back(struct session *session, const struct error *error)
{
    struct saving *saving = &session->saving;
    fail_requests(&saving->changes.held, error);
    jobs_move(saving->committing ? &saving->held : &session->worker->outbox, &saving->changes.held);
    clear_changes(session);
    session_unload(session);
}

static void save_free(struct save *save)
{
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        encoder_fini(&save->change.records[kind]);
    pack_fini(&save->description);
    free(save);
}

static void encode_records(struct session *session, struct encoder *records)
{
    const struct contents *contents = &session->contents;
    struct saving *saving = &session->saving;
    unsigned unsaved = saving->changes.unsaved;
    records[RECORD_JOURNAL] = saving->changes.journal;
    saving->changes.journal = (struct encoder){0};
    if (unsaved & UNSAVED_SNAPSHOT)
        snapshot_encode(contents->state, &records[RECORD_SNAPSHOT]);
    if (unsaved & UNSAVED_MODEL)
        solution_encode(contents->served, &records[RECORD_MODEL]);
    if (unsaved & UNSAVED_KEPT_MODEL)
        solution_encode(contents->on_kept, &records[RECORD_KEPT_MODEL]);
    struct text kept = kept_bytes(contents->kept);
    if (kept.size > saving->kept_bytes)
        encode_bytes(&records[RECORD_KEPT], kept.data + saving->kept_bytes,
                     kept.size - saving->kept_bytes);
    saving->kept_bytes = kept.size;
}

static struct store_keys keys_of(const struct state *state)
{
    return (struct store_keys){
        .last_write = state->pulse.last_write,
        .last_arrival = state->pulse.last_arrival,
        .worst_score = pulse_worst_score(&state->pulse),
        .silence = pulse_silence(&state->pulse),
        .expire = option_number(&state->settings->options, OPTION_EXPIRE, 0),
    };
}

/* NULL if memory runs out. */
static struct save *save_new(struct session *session)
{
    struct save *save = calloc(1, sizeof *save);
    if (!save)
        return NULL;
    const struct changes *changes = &session->saving.changes;
    struct encoder *records = save->change.records;
    encode_records(session, records);
    if (session->contents.state) {
        struct pack_entries map = pack_entries(&save->description);
        session_describe(session, &map);
        save->change.keys = keys_of(session->contents.state);
    }

    save->session = session;
    save->change.name = session->name;
    save->change.erase = changes->unsaved & UNSAVED_ERASE;
    save->change.revision = session->revision;
    save->change.description = (struct text){save->description.data, save->description.size};
    bool failed = save->description.failed;
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        failed |= records[kind].failed;
    if (!failed)
        return save;
    save_free(save);
    return NULL;
}

static void add_to_commit(struct commit *commit, struct session *session)
{
    struct saving *saving = &session->saving;
    struct save *save = commit ? save_new(session) : NULL;
    if (!save) {
        struct error error;
        (void)error_no_memory(&error);
        saving_roll_back(session, &error);
        return;
    }
    LL_PREPEND(commit->saves, save);
    save->creates = saving->changes.creates;
    saving->changes.creates = false;
    saving->committing = true;
    saving->pipelined = saving->changes.batches > 1;
    jobs_move(&saving->held, &saving->changes.held);
    clear_changes(session);
}

static void on_committed(struct job *job)
{
    struct commit *commit = container_of(job, struct commit, job);
    while (commit->saves) {
        struct save *save = commit->saves;
        struct session *session = save->session;
        commit->saves = save->next;
        commit->worker->crews->unstored_sessions -= save->creates;
        save_free(save);

        /* Later changes build on these, so they fail with them. */
        if (commit->error.code < 0) {
            fail_requests(&session->saving.held, &commit->error);
            saving_roll_back(session, &commit->error);
        }
        session->saving.committing = false;
        jobs_move(&commit->worker->outbox, &session->saving.held);
        if (!session->loaded)
            worker_resume(session);
    }
    free(commit);
}

static double due_at(struct session *session, double now)
{
    struct changes *changes = &session->saving.changes;
    bool pipelined = session->saving.pipelined || changes->batches > 1;
    if (changes->urgent || changes->batch_bytes < BULK_BYTES || !pipelined ||
        !session->contents.state)
        return now;
    if (changes->last_at == 0)
        changes->last_at = now;
    double cost = COMMIT_SECONDS_PER_BYTE * (double)snapshot_size(session->contents.state);
    double linger = fmin(MIN_LINGER_SECONDS + cost, MAX_LINGER_SECONDS);
    return fmin(changes->last_at + linger, changes->first_at + PATIENCE * linger);
}

double saving_commit_due(struct worker *worker)
{
    double now = worker->changed ? clock_steady() : 0;
    double next = INFINITY;
    double started = 0;
    struct commit *commit = NULL;
    struct session *session;
    struct session *following;
    DL_FOREACH_SAFE2 (worker->changed, session, following, saving.next) {
        double due = session->saving.committing ? INFINITY : due_at(session, now);
        if (due > now) {
            next = fmin(next, due);
            continue;
        }
        if (!commit) {
            started = clock_thread_cpu();
            commit = calloc(1, sizeof *commit);
        }
        add_to_commit(commit, session);
    }
    if (commit) {
        storing_count_cpu(worker->crews, started);
        commit->worker = worker;
        queue_post(&worker->crews->store.queue, &commit->job, on_committed);
    }
    return next;
}
