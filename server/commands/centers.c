/* `centers` and `summary`: the commands that show points. */
#include <stdlib.h>

#include "base/failure.h"
#include "commands/query.h"
#include "proto/array.h"
#include "sessions/names.h"

static void pack_matrix(struct pack *pack, const double *values, size_t n, size_t dims, bool packed)
{
    array_pack(pack, &(struct array){ARRAY_F64, 2, n, dims, values}, packed);
}

static void pack_model(const struct model *model, bool packed, struct pack_entries *map)
{
    pack_uint(pack_key(map, "k"), model->k);
    array_pack(pack_key(map, "ids"), &(struct array){ARRAY_I64, 1, model->k, 1, model->ids},
               packed);
    pack_matrix(pack_key(map, "centers"), model->centers, model->k, model->dims, packed);
    array_pack_doubles(pack_key(map, "weights"), model->weights, model->k, packed);
    array_pack_doubles(pack_key(map, "radii"), model->radii, model->k, packed);
    pack_double(pack_key(map, "cost"), model->cost);
    if (model->divisors)
        array_pack_doubles(pack_key(map, "scale"), model->divisors, model->dims, packed);
}

static void pack_names(const struct model *model, const struct options *options,
                       struct pack_entries *map)
{
    if (!option_get(options, OPTION_NAMES))
        return;
    pack_list(pack_key(map, "names"), model->k);
    for (uint32_t i = 0; i < model->k; i++)
        names_pack_one(options, model->ids[i], map->pack);
}

struct examples {
    struct cloud *cloud;
    uint32_t k, most;
    uint32_t *counts, *picks;
};

/* Clusters have different numbers of examples, so these are always plain lists. */
static void pack_examples(const struct examples *examples, bool rows, struct pack *pack)
{
    const struct cloud *cloud = examples->cloud;
    pack_list(pack, examples->k);
    for (size_t cluster = 0; cluster < examples->k; cluster++) {
        pack_list(pack, examples->counts[cluster]);
        for (size_t i = 0; i < examples->counts[cluster]; i++) {
            size_t pick = examples->picks[cluster * examples->most + i];
            if (rows)
                pack_int(pack, cloud->example_rows[pick]);
            else
                array_pack_doubles(pack, cloud->examples + pick * cloud->dims, cloud->dims, false);
        }
    }
}

static int add_examples(struct call *call, const struct model *model, uint32_t most,
                        struct pack_entries *map)
{
    struct examples examples = {.k = model->k, .most = most};
    int status = 0;
    if (model->k > 0) {
        examples.counts = calloc(model->k, sizeof *examples.counts);
        examples.picks = calloc((size_t)model->k * most, sizeof *examples.picks);
        if (!examples.counts || !examples.picks ||
            summary_cloud(call->session->contents.state->summary, &examples.cloud) < 0 ||
            model_examples(model, examples.cloud, most, examples.counts, examples.picks) < 0)
            status = error_no_memory(call->error);
    }
    if (status == 0) {
        pack_examples(&examples, false, pack_key(map, "examples"));
        pack_examples(&examples, true, pack_key(map, "example_rows"));
    }
    cloud_free(examples.cloud);
    free(examples.counts);
    free(examples.picks);
    return status;
}

int command_centers(struct call *call)
{
    const struct settings *settings = call->view.settings;
    uint32_t n_examples = (uint32_t)option_uint(&call->options, OPTION_EXAMPLES, 0);
    if (n_examples > 0 && !call->session) /* they are in the summary */
        return REQUEST_WAIT;
    const struct solution *solution;
    int status = query_solution(call, false, &solution);
    if (status != 0)
        return status;
    const struct model empty = {.dims = settings->summary.dims};
    const struct model *model = solution ? solution->model : &empty;
    if ((uint64_t)model->k * n_examples * model->dims > LIMIT_FRAME_VALUES)
        return error_set(call->error, SHOAL_ETOO_LARGE,
                         "the examples may hold at most %u numbers; ask for fewer",
                         LIMIT_FRAME_VALUES);

    struct pack_entries map = pack_entries(call->result);
    pack_uint(pack_key(&map, "revision"), solution ? solution->revision : 0);
    pack_uint(pack_key(&map, "count"),
              solution ? solution->count : call->session->contents.state->count);
    settings_pack_fields(settings, pack_key(&map, "fields"));
    pack_model(model, option_flag(&call->options, OPTION_PACKED), &map);
    if (solution && solution_is_served(call, solution)) {
        pack_names(model, &settings->options, &map);
        if (call->view.pinned)
            pack_bool(pack_key(&map, "pinned"), true);
        if (settings_are_facility(settings))
            pack_double(pack_key(&map, "opening_cost"), model->opening_cost);
    }
    return n_examples > 0 ? add_examples(call, model, n_examples, &map) : 0;
}

int command_summary(struct call *call)
{
    const struct state *state = call->session->contents.state;
    struct cloud *cloud = NULL;
    if (state->summary && summary_cloud(state->summary, &cloud) < 0)
        return error_no_memory(call->error);
    const struct cloud *shown = cloud ? cloud : &(struct cloud){0};

    bool packed = option_flag(&call->options, OPTION_PACKED);
    struct pack_entries map = pack_entries(call->result);
    pack_matrix(pack_key(&map, "points"), shown->points, shown->n, shown->dims, packed);
    array_pack_doubles(pack_key(&map, "weights"), shown->weights, shown->n, packed);
    cloud_free(cloud);
    return 0;
}
