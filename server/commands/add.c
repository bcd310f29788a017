/* `add`: everything that can fail or wait comes before the session changes. */
#include "base/clock.h"
#include "base/failure.h"
#include "commands/labelling.h"
#include "sessions/points.h"
#include "sessions/solving.h"

struct addition {
    struct call *call;
    struct settings *base;     /* the session's, or those that it would be created with */
    struct settings *settings; /* the same, with the shape that the points give it */
    struct batch batch;
    struct stamp stamp;
    bool assign;
    struct labelling labelling;

    bool duplicate;
    bool shaped; /* this call created the session, or gave it its shape */
    uint64_t first_row;
};

static int choose_settings(struct addition *add, const struct points *points)
{
    struct call *call = add->call;
    add->base = settings_retain(call->view.settings);
    if (!add->base && settings_derive(NULL, &(struct options){0}, &add->base, call->error) < 0)
        return call->error->code;
    if (add->base->summary.dims == 0)
        return points_infer_shape(points, add->base, &add->settings, call->error);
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
        (status = batch_read_weights(&add->batch, option_get(options, OPTION_WEIGHTS), error)) < 0)
        return status;
    if (add->stamp.producer.size > 0)
        add->stamp.checksum = batch_checksum(&add->batch);
    return batch_screen(&add->batch, error);
}

static int check_mark(struct addition *add)
{
    const struct state *state = add->call->session->state;
    add->first_row = state ? state->rows : 0;
    int status = marks_check(state ? &state->marks : &(struct marks){0}, &add->stamp,
                             &add->first_row, add->call->error);
    add->duplicate = status == MARK_DUPLICATE;
    return status < 0 ? status : 0;
}

/* A facility session labels rows as it adds them; any other, by the model that it has before. */
static int label_beforehand(struct addition *add)
{
    struct call *call = add->call;
    const struct state *state = call->session->state;
    int status = labelling_init(&add->labelling, &add->batch, call->error);
    if (status < 0)
        return status;
    if (settings_are_facility(add->settings)) {
        if (add->duplicate &&
            state_recall(state, &add->batch, add->first_row, &add->labelling.rows) < 0)
            return error_no_memory(call->error);
        return 0;
    }
    const struct solution *solution = NULL;
    const struct query query = {.goal = goal_served(add->settings), .tolerant = true};
    if (state && (status = solving_find(call->request, &query, &solution)) != 0)
        return status;
    return labelling_assign(&add->labelling, &add->batch, solution, call->error);
}

static int apply(struct addition *add)
{
    struct session *session = add->call->session;
    struct error *error = add->call->error;
    /* A batch without one good row must not fix the shape. */
    struct settings *settings = add->batch.rows.n > 0 ? add->settings : add->base;
    add->shaped = settings != add->call->view.settings;
    if (add->shaped && session_configure(session, settings, error) < 0)
        return error->code;
    bool decides = add->assign && settings_are_facility(settings);
    return session_add(session, &add->batch, &add->stamp, decides ? &add->labelling.rows : NULL,
                       error);
}

static void reply(struct addition *add)
{
    const struct session *session = add->call->session;
    const struct settings *settings = session->state->settings;
    struct pack_entries map = pack_entries(add->call->result);
    pack_uint(pack_key(&map, "accepted"), add->duplicate ? 0 : add->batch.rows.n);
    rejections_pack(&add->batch, &add->settings->fields, &map);
    pack_uint(pack_key(&map, "count"), session->state->count);
    pack_uint(pack_key(&map, "first_row"), add->first_row);
    pack_bool(pack_key(&map, "duplicate"), add->duplicate);
    if (add->shaped)
        settings_pack_shape(settings, &map);
    if (settings_are_facility(settings)) {
        pack_bool(pack_key(&map, "full"), state_is_full(session->state));
        add->labelling.revision = session->revision;
    }
    if (add->assign)
        labelling_pack(&add->labelling, &add->batch, add->call, &map);
}

static int run(struct addition *add)
{
    int status = read_batch(add);
    if (status == 0)
        status = check_mark(add);
    if (status == 0 && add->assign)
        status = label_beforehand(add);
    if (status == 0 && !add->duplicate)
        status = apply(add);
    if (status != 0)
        return status;
    reply(add);
    return add->call->result->failed ? session_give_up(add->call->session, add->call->error) : 0;
}

int command_add(struct call *call)
{
    struct addition add = {
        .call = call,
        .stamp.producer = option_text(&call->options, OPTION_PRODUCER),
        .stamp.seq = option_uint(&call->options, OPTION_SEQ, 0),
        .stamp.arrival = clock_unix(),
        .assign = option_flag(&call->options, OPTION_ASSIGN),
    };
    if ((add.stamp.producer.size > 0) != (add.stamp.seq > 0))
        return error_set(call->error, SHOAL_EINVALID, "producer and seq go together; give both");
    if (add.assign && call->request->passing) /* it must see the model of the read ahead of it */
        return REQUEST_WAIT;

    int status = run(&add);
    labelling_fini(&add.labelling);
    batch_fini(&add.batch);
    settings_release(add.settings);
    settings_release(add.base);
    return status;
}
