#include "sessions/monitor.h"

#include <math.h>
#include <stdlib.h>

#include "proto/array.h"
#include "sessions/names.h"
#include "sessions/session.h"

/* So many rows in a row end an anomaly, and start or end a spell of rejections. */
#define STREAK 5
/* After so many events in one batch, what has started goes on until the next batch. */
#define MAX_BATCH_EVENTS 200
#define MAX_CAUSES 3
#define UNASKED_ROWS_PER_SECOND 20000

/* One watch's knowledge of one session. */
struct vigil {
    const struct interest *interest;
    bool anomalous, rejecting;
    unsigned calm;     /* rows since the last anomalous one */
    unsigned contrary; /* rows in a row that say `rejecting` is wrong */
    uint64_t first_row, anomalous_rows;
    double peak;
};

void monitor_fini(struct monitor *monitor)
{
    events_discard(&monitor->events);
    interests_release(monitor->interests);
    free(monitor->vigils);
}

static struct vigil carry_over(const struct monitor *monitor, const struct interest *interest)
{
    struct vigil vigil = {0};
    for (size_t i = 0; i < monitor->n_vigils; i++)
        if (monitor->vigils[i].interest->feed == interest->feed)
            vigil = monitor->vigils[i];
    vigil.interest = interest;
    return vigil;
}

void monitor_follow(struct session *session, struct interests *interests)
{
    struct monitor *monitor = &session->monitor;
    if (interests == monitor->interests)
        return;
    struct text name = text_of(session->name);
    size_t n = 0;
    for (size_t i = 0; interests && i < interests->n; i++)
        n += interest_covers(&interests->items[i], name);
    struct vigil *vigils = n > 0 ? calloc(n, sizeof *vigils) : NULL;
    if (n > 0 && !vigils)
        return; /* the next request tries again */
    for (size_t i = 0, found = 0; found < n; i++)
        if (interest_covers(&interests->items[i], name))
            vigils[found++] = carry_over(monitor, &interests->items[i]);

    free(monitor->vigils);
    interests_release(monitor->interests);
    monitor->interests = interests_retain(interests);
    monitor->vigils = vigils;
    monitor->n_vigils = n;
}

bool monitor_is_alarmed(const struct monitor *monitor)
{
    for (size_t i = 0; i < monitor->n_vigils; i++)
        if (monitor->vigils[i].anomalous || monitor->vigils[i].rejecting)
            return true;
    return false;
}

size_t monitor_allow(struct monitor *monitor, size_t n, double now)
{
    double earned = UNASKED_ROWS_PER_SECOND * fabs(now - monitor->allowance_at);
    double allowance = fmin(monitor->allowance + earned, UNASKED_ROWS_PER_SECOND);
    size_t allowed = (double)n < allowance ? n : (size_t)allowance;
    monitor->allowance = allowance - (double)allowed;
    monitor->allowance_at = now;
    return allowed;
}

static struct pack_entries *announce(struct session *session, const struct vigil *vigil,
                                     const char *type)
{
    return event_raise(&session->monitor.events, vigil->interest->feed, type,
                       text_of(session->name));
}

static void pack_cluster(struct pack_entries *event, const struct session *session, int64_t id)
{
    pack_int(pack_key(event, "cluster"), id);
    names_pack_one(&session->contents.state->settings->options, id, pack_key(event, "name"));
}

/* The fields with the largest shares, as [name, share] pairs. */
static void pack_causes(struct pack_entries *event, const struct observation *seen, struct rows row,
                        const int64_t *label)
{
    double *shares = seen->model ? calloc(row.dims, sizeof *shares) : NULL;
    uint32_t n = !shares ? 0 : row.dims < MAX_CAUSES ? row.dims : MAX_CAUSES;
    if (shares)
        model_explain(seen->model, row, label, shares);
    pack_list(pack_key(event, "causes"), n);
    for (uint32_t i = 0; i < n; i++) {
        uint32_t largest = 0;
        for (uint32_t dim = 1; dim < row.dims; dim++)
            if (shares[dim] > shares[largest])
                largest = dim;
        pack_list(event->pack, 2);
        pack_string(event->pack, fields_label(seen->fields, largest).text);
        pack_double(event->pack, shares[largest]);
        shares[largest] = -1;
    }
    free(shares);
}

/* One watch's way through one batch. */
struct walk {
    struct session *session;
    struct vigil *vigil;
    const struct observation *seen;
    size_t row;   /* among those sent */
    size_t index; /* among the good ones */
    unsigned n_events;
};

static struct pack_entries *announce_row(struct walk *walk, const char *type)
{
    struct pack_entries *event = announce(walk->session, walk->vigil, type);
    walk->n_events++;
    if (event)
        pack_uint(pack_key(event, "row"), walk->seen->first_row + walk->row);
    return event;
}

static struct pack_entries *announce_score(struct walk *walk, const char *type, double score)
{
    struct pack_entries *event = announce_row(walk, type);
    if (event) {
        pack_double(pack_key(event, "time"), batch_time(walk->seen->batch, walk->index));
        pack_double(pack_key(event, "score"), score);
    }
    return event;
}

static void start_anomaly(struct walk *walk, size_t entry)
{
    const struct observation *seen = walk->seen;
    struct vigil *vigil = walk->vigil;
    vigil->anomalous = true;
    vigil->first_row = seen->first_row + walk->row;
    vigil->anomalous_rows = 0;
    vigil->peak = 0;
    struct pack_entries *event = announce_score(walk, "anomaly", seen->scored.scores[entry]);
    if (event) {
        pack_cluster(event, walk->session, seen->scored.labels[entry]);
        pack_causes(event, seen, rows_slice(seen->batch->rows, walk->index, 1),
                    &seen->scored.labels[entry]);
    }
}

static void end_anomaly(struct walk *walk, double score)
{
    struct vigil *vigil = walk->vigil;
    vigil->anomalous = false;
    struct pack_entries *event = announce_score(walk, "normal", score);
    if (event) {
        pack_uint(pack_key(event, "first_row"), vigil->first_row);
        pack_uint(pack_key(event, "rows"), vigil->anomalous_rows);
        pack_double(pack_key(event, "peak"), vigil->peak);
    }
}

static void follow_score(struct walk *walk, size_t entry)
{
    struct vigil *vigil = walk->vigil;
    double score = walk->seen->scored.scores[entry];
    if (score > vigil->interest->score) {
        if (!vigil->anomalous)
            start_anomaly(walk, entry);
        vigil->calm = 0;
        vigil->anomalous_rows++;
        vigil->peak = fmax(vigil->peak, score);
    } else if (vigil->anomalous && ++vigil->calm >= STREAK && walk->n_events < MAX_BATCH_EVENTS) {
        end_anomaly(walk, score);
    }
}

static void follow_fault(struct walk *walk, uint32_t fault)
{
    struct vigil *vigil = walk->vigil;
    vigil->contrary = (fault != 0) != vigil->rejecting ? vigil->contrary + 1 : 0;
    if (vigil->contrary < STREAK || (!fault && walk->n_events >= MAX_BATCH_EVENTS))
        return;
    vigil->rejecting = fault != 0;
    vigil->contrary = 0;
    struct pack_entries *event = announce_row(walk, fault ? "rejecting" : "accepting");
    if (event && fault)
        pack_string(pack_key(event, "reason"),
                    fault_describe(fault, walk->seen->fields, walk->seen->batch->width).text);
}

static void walk_batch(struct walk walk)
{
    const struct batch *batch = walk.seen->batch;
    double silence = walk.vigil->interest->silence;
    if (walk.seen->gap > (silence > 0 ? silence : walk.seen->silence)) {
        struct pack_entries *event = announce_row(&walk, "resumed");
        if (event)
            pack_double(pack_key(event, "seconds"), walk.seen->gap);
    }
    size_t unscored = batch->rows.n - walk.seen->n_scored;
    for (; walk.row < batch->n; walk.row++) {
        uint32_t fault = batch->faults ? batch->faults[walk.row] : 0;
        follow_fault(&walk, fault);
        if (!fault && walk.index >= unscored)
            follow_score(&walk, walk.index - unscored);
        walk.index += !fault;
    }
}

void monitor_observe(struct session *session, const struct observation *observation)
{
    struct pulse *pulse = &session->contents.state->pulse;
    double worst = -1;
    for (size_t i = 0; i < observation->n_scored; i++)
        if (observation->scored.scores[i] > worst)
            worst = observation->scored.scores[i];
    if (worst >= 0)
        pulse_note_score(pulse, worst, pulse->last_arrival);
    for (size_t i = 0; i < session->monitor.n_vigils; i++)
        walk_batch((struct walk){session, &session->monitor.vigils[i], .seen = observation});
}

/* `center` may be NULL. */
static void announce_cluster(struct session *session, const char *type, int64_t id,
                             const double *center, uint32_t dims)
{
    for (size_t i = 0; i < session->monitor.n_vigils; i++) {
        struct pack_entries *event = announce(session, &session->monitor.vigils[i], type);
        if (event)
            pack_cluster(event, session, id);
        if (event && center)
            array_pack_doubles(pack_key(event, "center"), center, dims, false);
    }
}

/* Ids rise in both models. */
static void announce_missing(struct session *session, const char *type, const struct model *from,
                             const struct model *other)
{
    unsigned n_events = 0;
    for (uint32_t i = 0, j = 0; from && i < from->k && n_events < MAX_BATCH_EVENTS; i++) {
        while (other && j < other->k && other->ids[j] < from->ids[i])
            j++;
        if (other && j < other->k && other->ids[j] == from->ids[i])
            continue;
        announce_cluster(session, type, from->ids[i], from->centers + (size_t)i * from->dims,
                         from->dims);
        n_events++;
    }
}

void monitor_note_model(struct session *session, const struct model *before,
                        const struct model *after)
{
    announce_missing(session, "retired", before, after);
    announce_missing(session, "born", after, before);
}

void monitor_note_openings(struct session *session, uint32_t first, uint32_t end)
{
    for (uint32_t id = first; id < end && id - first < MAX_BATCH_EVENTS; id++)
        announce_cluster(session, "born", id, NULL, 0);
}
