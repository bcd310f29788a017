/* `add`: everything that can fail or wait comes before the session changes. */
#include <math.h>

#include "base/clock.h"
#include "base/failure.h"
#include "commands/labelling.h"
#include "sessions/names.h"
#include "sessions/points.h"
#include "sessions/solving.h"
#include "sessions/worker.h"

/* The radii of an unpinned model of fewer points would make ordinary rows look strange. */
#define MIN_POINTS_TO_SCORE 50

struct addition {
    struct call *call;
    struct settings *base;     /* the session's, or those that it would be created with */
    struct settings *settings; /* the same, with the shape that the points give it */
    struct batch batch;
    struct stamp stamp;
    bool assign;
    struct labelling labelling; /* has rows if they were labelled before or as they were added */

    bool duplicate;
    bool shaped; /* this call created the session, or gave it its shape */
    uint64_t first_row;
};

/* A sender knows nothing of the template whose fields its points lack, and may hear of it only in
 * the log. */
static int infer_settings(struct addition *add, const struct points *points)
{
    struct call *call = add->call;
    const struct columns *columns = &add->base->columns;
    int status = points_infer_shape(points, add->base, &add->settings, call->error);
    if (status == SHOAL_EINVALID && !call->view.settings && (columns->minima || columns->divisors))
        return error_set(call->error, status, "the config's template for \"%s\" does not fit: %s",
                         call->session->name, call->error->text);
    return status;
}

static int choose_settings(struct addition *add, const struct points *points)
{
    struct call *call = add->call;
    add->base = settings_retain(call->view.settings);
    if (!add->base &&
        session_new_settings(call->session, &(struct options){0}, &add->base, call->error) < 0)
        return call->error->code;
    if (add->base->summary.dims == 0)
        return infer_settings(add, points);
    add->settings = settings_retain(add->base);
    return 0;
}

static int read_batch(struct addition *add)
{
    const struct options *options = &add->call->options;
    struct error *error = add->call->error;
    struct points points;
    int status;
    if ((status = points_parse(&add->call->params[1], option_get(options, OPTION_FIELDS), &points,
                               error)) < 0 ||
        (status = choose_settings(add, &points)) < 0 ||
        (status = points_read(&points, add->settings, &add->batch, error)) < 0 ||
        (status = batch_read_options(&add->batch, options, error)) < 0)
        return status;
    if (add->stamp.producer.size > 0)
        add->stamp.checksum = batch_checksum(&add->batch);
    return 0;
}

/* A repeat is not too old for having come again. */
static int screen_batch(struct addition *add)
{
    const struct view *view = &add->call->view;
    double present = view->settings && !add->duplicate ? view->present : -INFINITY;
    return batch_screen(&add->batch, add->settings, add->stamp.arrival, present, add->call->error);
}

/* The rows may be labelled by the served model or, in a facility session, by all that it opens. */
static int check_work(const struct addition *add)
{
    const struct settings *settings = add->settings;
    uint32_t k = settings_are_facility(settings) ? settings->summary.capacity : settings->k;
    return labelling_check_work(add->batch.rows.n, settings->summary.dims, k, add->call->error);
}

static int check_mark(struct addition *add)
{
    const struct state *state = add->call->session->contents.state;
    add->first_row = state ? state->rows : 0;
    int status = marks_check(state ? &state->marks : &(struct marks){0}, &add->stamp,
                             &add->first_row, add->call->error);
    add->duplicate = status == MARK_DUPLICATE;
    return status < 0 ? status : 0;
}

/* A facility session labels rows as it adds them. */
static int prepare_decisions(struct addition *add)
{
    struct call *call = add->call;
    if (call->options.given & (OPT(TOP) | OPT(EXPLAIN)))
        return error_set(call->error, SHOAL_EINVALID,
                         "a facility session's decisions have no top or explain; ask assign");
    if (!add->assign && !monitor_is_watched(&call->session->monitor))
        return 0;
    const struct state *state = call->session->contents.state;
    if (add->duplicate && state_summary_stats(state).facilities == 0) /* none to recall */
        return labelling_assign(&add->labelling, &add->batch, NULL, call);
    if (labelling_init(&add->labelling, add->batch.n, call->error) < 0 ||
        (add->duplicate &&
         state_recall(state, &add->batch, add->first_row, &add->labelling.rows) < 0))
        return error_no_memory(call->error);
    return 0;
}

/* Any other labels them by the model that it has before, which a watch keeps fresh too. */
static int prepare_model(struct addition *add)
{
    struct call *call = add->call;
    const struct state *state = call->session->contents.state;
    bool watched = monitor_is_watched(&call->session->monitor) && state && !state->pin_at &&
                   state->count >= MIN_POINTS_TO_SCORE && !call->request->passing;
    const struct query query = {.goal = goal_served(add->settings), .tolerant = true};
    const struct solution *solution = NULL;
    int status =
        state && (add->assign || watched) ? solving_find(call->request, &query, &solution) : 0;
    if (!add->assign) /* being watched never makes a batch fail */
        return status == REQUEST_WAIT ? status : 0;
    return status != 0 ? status : labelling_assign(&add->labelling, &add->batch, solution, call);
}

/* How many rows, from the end of the batch that was just added, the served model is to score. */
static size_t count_rows_to_score(struct addition *add)
{
    struct session *session = add->call->session;
    const struct state *state = session->contents.state;
    const struct solution *served = session->contents.served;
    size_t n = add->batch.rows.n;
    if (state->pinned)
        return state->count - served->count < n ? state->count - served->count : n;
    if (!served || solution_is_forerunner(served) || served->count < MIN_POINTS_TO_SCORE ||
        state->pin_at)
        return 0;
    if (add->assign || monitor_is_watched(&session->monitor))
        return n;
    return monitor_allow(&session->monitor, n, add->stamp.arrival);
}

static void observe(struct addition *add, const struct pulse *before)
{
    struct session *session = add->call->session;
    const struct rows rows = add->batch.rows;
    struct observation seen = {
        .batch = &add->batch,
        .fields = &add->settings->fields,
        .first_row = add->first_row,
        .gap = before->last_arrival > 0 ? add->stamp.arrival - before->last_arrival : 0,
        .silence = pulse_silence(before),
        .scored = add->labelling.rows,
    };
    struct labelling own = {0};
    if (settings_are_facility(add->settings)) {
        seen.n_scored = seen.scored.labels ? rows.n : 0;
    } else if ((seen.n_scored = count_rows_to_score(add)) > 0) {
        seen.model = session->contents.served->model;
        if (add->labelling.revision != session->contents.served->revision) {
            struct rows last = rows_slice(rows, rows.n - seen.n_scored, seen.n_scored);
            if (labelling_init(&own, last.n, &(struct error){0}) < 0 ||
                model_assign(seen.model, last, &own.rows) < 0)
                seen.n_scored = 0;
            seen.scored = own.rows;
        }
    }
    monitor_observe(session, &seen);
    labelling_fini(&own);
}

static int apply(struct addition *add)
{
    struct session *session = add->call->session;
    struct error *error = add->call->error;
    /* A batch without one good row must not fix the shape. */
    struct settings *settings = add->batch.rows.n > 0 ? add->settings : add->base;
    add->shaped = settings != add->call->view.settings;
    if ((settings->keeps_points &&
         session_check_room(session, batch_encoded_size(&add->batch), error) < 0) ||
        (add->shaped && session_configure(session, settings, error) < 0))
        return error->code;
    add->call->view.settings = settings;

    const struct pulse before = session->contents.state->pulse;
    bool decides = settings_are_facility(settings) && add->labelling.rows.labels;
    if (session_add(session, &add->batch, &add->stamp, decides ? &add->labelling.rows : NULL,
                    error) < 0)
        return error->code;
    meters_count_batch(&session->worker->crews->meters, &add->batch);
    observe(add, &before);
    return 0;
}

static void reply(struct addition *add)
{
    const struct session *session = add->call->session;
    const struct settings *settings = session->contents.state->settings;
    struct pack_entries map = pack_entries(add->call->result);
    pack_uint(pack_key(&map, "accepted"), add->duplicate ? 0 : add->batch.rows.n);
    rejections_pack(&add->batch, &add->settings->fields, &map);
    pack_uint(pack_key(&map, "count"), session->contents.state->count);
    pack_uint(pack_key(&map, "first_row"), add->first_row);
    pack_bool(pack_key(&map, "duplicate"), add->duplicate);
    if (add->shaped)
        settings_pack_shape(settings, &map);
    if (settings_are_facility(settings)) {
        pack_bool(pack_key(&map, "full"), state_is_full(session->contents.state));
        add->labelling.revision = session->revision;
    }
    if (add->assign) {
        labelling_pack(&add->labelling, &add->batch, add->call, &map);
        names_pack_all(&settings->options, &map);
    }
}

static int run(struct addition *add)
{
    int status = read_batch(add);
    if (status == 0)
        status = check_work(add);
    if (status == 0)
        status = check_mark(add);
    if (status == 0)
        status = screen_batch(add);
    if (status == 0)
        status = settings_are_facility(add->settings) ? prepare_decisions(add) : prepare_model(add);
    if (status == 0 && !add->duplicate)
        status = apply(add);
    if (status == 0)
        reply(add);
    return status;
}

int call_stamp(const struct call *call, struct stamp *out)
{
    *out = (struct stamp){
        .producer = option_text(&call->options, OPTION_PRODUCER),
        .seq = option_uint(&call->options, OPTION_SEQ, 0),
        .arrival = clock_unix(),
    };
    if ((out->producer.size > 0) != (out->seq > 0))
        return error_set(call->error, SHOAL_EINVALID, "producer and seq go together; give both");
    return 0;
}

int command_add(struct call *call)
{
    struct addition add = {.call = call, .assign = option_flag(&call->options, OPTION_ASSIGN)};
    if (call_stamp(call, &add.stamp) < 0)
        return call->error->code;
    if (!add.assign &&
        (option_get(&call->options, OPTION_TOP) || option_flag(&call->options, OPTION_EXPLAIN)))
        return error_set(call->error, SHOAL_EINVALID, "top and explain need assign: true");
    if (add.assign && call->request->passing) /* it must see the model of the read ahead of it */
        return REQUEST_WAIT;

    int status = run(&add);
    labelling_fini(&add.labelling);
    batch_fini(&add.batch);
    settings_release(add.settings);
    settings_release(add.base);
    return status;
}
