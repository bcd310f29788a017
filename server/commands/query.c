/* Commands that read a session's models and summary. */
#include "base/failure.h"
#include "commands/labelling.h"
#include "sessions/points.h"
#include "sessions/solving.h"

/* The most values in a model that the loop works with itself. */
#define MAX_LOOP_MODEL_VALUES 16384

static int find_solution(struct call *call, bool tolerant, const struct solution **out)
{
    const struct view *view = &call->view;
    if (settings_are_facility(view->settings) && option_get(&call->options, OPTION_K))
        return error_set(call->error, SHOAL_EINVALID,
                         "k does not apply to a facility session: its centers are the open "
                         "facilities");
    const struct query query = {
        .goal.k = (uint32_t)option_uint(&call->options, OPTION_K, view->settings->k),
        .max_age = option_number(&call->options, OPTION_MAX_AGE, 0),
        .tolerant = tolerant,
    };
    if (call->request)
        return solving_find(call->request, &query, out);

    *out = view->served;
    bool at_hand = goal_equal(query.goal, goal_served(view->settings)) &&
                   solution_suits(*out, view, &query) &&
                   (size_t)(*out)->model->k * (*out)->model->dims <= MAX_LOOP_MODEL_VALUES;
    return at_hand ? 0 : REQUEST_WAIT;
}

static void pack_vector(struct pack *pack, const double *values, size_t n, bool packed)
{
    array_pack(pack, &(struct array){ARRAY_F64, 1, n, 1, values}, packed);
}

static void pack_matrix(struct pack *pack, const double *values, size_t n, size_t dims, bool packed)
{
    array_pack(pack, &(struct array){ARRAY_F64, 2, n, dims, values}, packed);
}

int command_centers(struct call *call)
{
    const struct settings *settings = call->view.settings;
    const struct solution *solution;
    int status = find_solution(call, false, &solution);
    if (status != 0)
        return status;
    const struct model empty = {.dims = settings->summary.dims};
    const struct model *model = solution ? solution->model : &empty;

    bool packed = option_flag(&call->options, OPTION_PACKED);
    struct pack_entries map = pack_entries(call->result);
    pack_uint(pack_key(&map, "revision"), solution ? solution->revision : 0);
    pack_uint(pack_key(&map, "count"), solution ? solution->count : call->session->state->count);
    pack_uint(pack_key(&map, "k"), model->k);
    settings_pack_fields(settings, pack_key(&map, "fields"));
    array_pack(pack_key(&map, "ids"), &(struct array){ARRAY_I64, 1, model->k, 1, model->ids},
               packed);
    pack_matrix(pack_key(&map, "centers"), model->centers, model->k, model->dims, packed);
    pack_vector(pack_key(&map, "weights"), model->weights, model->k, packed);
    pack_vector(pack_key(&map, "radii"), model->radii, model->k, packed);
    pack_double(pack_key(&map, "cost"), model->cost);
    if (settings_are_facility(settings))
        pack_double(pack_key(&map, "opening_cost"), model->opening_cost);
    return 0;
}

static int assign(struct call *call, const struct solution *solution, const struct points *points)
{
    const struct settings *settings = call->view.settings;
    struct batch batch = {0};
    struct labelling labelling = {0};
    int status;
    if ((status = points_read(points, settings, &batch, call->error)) == 0 &&
        (status = batch_screen(&batch, call->error)) == 0 &&
        (status = labelling_init(&labelling, &batch, call->error)) == 0 &&
        (status = labelling_assign(&labelling, &batch, solution, call->error)) == 0) {
        struct pack_entries map = pack_entries(call->result);
        labelling_pack(&labelling, &batch, call, &map);
        rejections_pack(&batch, &settings->fields, &map);
    }
    labelling_fini(&labelling);
    batch_fini(&batch);
    return status;
}

int command_assign(struct call *call)
{
    struct points points;
    const struct solution *solution = NULL;
    int status = points_parse(&call->params[1], option_get(&call->options, OPTION_FIELDS), &points,
                              call->error);
    if (status == 0)
        status = find_solution(call, true, &solution);
    if (status != 0)
        return status;
    if (!solution)
        return error_set(call->error, SHOAL_EEMPTY,
                         "the session has no points yet; add some first");
    return assign(call, solution, &points);
}

int command_summary(struct call *call)
{
    const struct state *state = call->session->state;
    struct cloud *cloud = NULL;
    if (state->summary && summary_cloud(state->summary, &cloud) < 0)
        return error_no_memory(call->error);
    const struct cloud *shown = cloud ? cloud : &(struct cloud){0};

    bool packed = option_flag(&call->options, OPTION_PACKED);
    struct pack_entries map = pack_entries(call->result);
    pack_matrix(pack_key(&map, "points"), shown->points, shown->n, shown->dims, packed);
    pack_vector(pack_key(&map, "weights"), shown->weights, shown->n, packed);
    cloud_free(cloud);
    return 0;
}
