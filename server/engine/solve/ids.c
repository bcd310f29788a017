/* Lasting ids: model_renumber. */
#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/solve/model.h"

#define NO_ID INT64_MAX
#define KIN_RADII 3

struct heir {
    uint32_t cluster; /* in the draft */
    int64_t id;
    double dist_sq; /* to the old center that had the id */
    double weight;
};

struct neighbour {
    uint32_t cluster;
    double dist_sq;
};

/* The cluster of `among` that is nearest to one of `model`. */
static int find_neighbour(const struct model *model, size_t cluster, const struct model *among,
                          struct neighbour *out)
{
    const struct rows center = rows_of(model->centers + cluster * model->dims, model->dims, 1);
    return finder_search(&among->finder, center,
                         &(struct matches){&out->cluster, &out->dist_sq, NULL});
}

static int inherit(const struct model *draft, const struct model *previous, struct heir *heirs)
{
    for (size_t old = 0; old < previous->k; old++) {
        struct neighbour next, back;
        int error = find_neighbour(previous, old, draft, &next);
        if (error || (error = find_neighbour(draft, next.cluster, previous, &back)))
            return error;
        /* A cluster that is gone leaves nothing to a distant one that came from elsewhere. */
        const double reach = KIN_RADII * (previous->radii[old] + draft->radii[next.cluster]);
        const bool kin = back.cluster == old || next.dist_sq <= reach * reach;
        if (kin && next.dist_sq < heirs[next.cluster].dist_sq) {
            heirs[next.cluster].id = previous->ids[old];
            heirs[next.cluster].dist_sq = next.dist_sq;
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
    model->objective = draft->objective;
    model->cost = draft->cost;
    model->opening_cost = draft->opening_cost;
    model->n_curve = draft->n_curve;
    memcpy(model->curve, draft->curve, sizeof model->curve);
}

int model_renumber(const struct model *model, const struct model *previous, struct model **out)
{
    struct heir *heirs = array_new(model->k, sizeof *heirs);
    struct model *copy = model_new_scaled(model->dims, model->k, model->divisors);
    int error = heirs && copy ? 0 : -ENOMEM;
    for (uint32_t i = 0; !error && i < model->k; i++)
        heirs[i] = (struct heir){i, NO_ID, .dist_sq = INFINITY, .weight = model->weights[i]};
    if (!error && previous && previous->dims == model->dims && model->k > 0)
        error = inherit(model, previous, heirs);
    if (!error) {
        copy->next_id = previous ? previous->next_id : 0;
        fill(copy, model, heirs);
        error = model_seal(copy);
    }
    free(heirs);
    if (error)
        model_free(copy);
    else
        *out = copy;
    return error;
}
