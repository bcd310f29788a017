#include "engine/solve/ids.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"

#define NO_ID INT64_MAX

struct heir {
    uint32_t cluster; /* in the draft */
    int64_t id;
    double dist_sq; /* to the old center that had the id */
    double weight;
};

static int inherit(const struct model *draft, const struct model *previous, struct heir *heirs)
{
    for (size_t old = 0; old < previous->k; old++) {
        uint32_t nearest;
        double dist_sq;
        const struct rows center = rows_of(previous->centers + old * draft->dims, draft->dims, 1);
        int error =
            finder_search(&draft->finder, center, &(struct matches){&nearest, &dist_sq, NULL});
        if (error)
            return error;
        if (dist_sq < heirs[nearest].dist_sq) {
            heirs[nearest].id = previous->ids[old];
            heirs[nearest].dist_sq = dist_sq;
        }
    }
    return 0;
}

static int by_id_then_weight(const void *left, const void *right)
{
    const struct heir *a = left, *b = right;
    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->cluster > b->cluster) - (a->cluster < b->cluster);
}

static void fill(struct model *model, const struct model *draft, struct heir *heirs)
{
    const size_t dims = draft->dims;
    qsort(heirs, draft->k, sizeof *heirs, by_id_then_weight);
    for (size_t i = 0; i < draft->k; i++) {
        const size_t from = heirs[i].cluster;
        model->ids[i] = heirs[i].id == NO_ID ? model->next_id++ : heirs[i].id;
        model->weights[i] = draft->weights[from];
        model->radii[i] = draft->radii[from];
        memcpy(model->centers + i * dims, draft->centers + from * dims, dims * sizeof(double));
    }
    model->cost = draft->cost;
}

int ids_bestow(const struct model *draft, const struct model *previous, struct model **out)
{
    struct heir *heirs = array_new(draft->k, sizeof *heirs);
    struct model *model = model_new(draft->dims, draft->k);
    int error = heirs && model ? 0 : -ENOMEM;
    for (uint32_t i = 0; !error && i < draft->k; i++)
        heirs[i] = (struct heir){i, NO_ID, .dist_sq = INFINITY, .weight = draft->weights[i]};
    if (!error && previous && draft->k > 0)
        error = inherit(draft, previous, heirs);
    if (!error) {
        model->next_id = previous ? previous->next_id : 0;
        fill(model, draft, heirs);
        error = model_seal(model);
    }
    free(heirs);
    if (error)
        model_free(model);
    else
        *out = model;
    return error;
}
