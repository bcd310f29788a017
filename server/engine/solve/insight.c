/* What a model can tell beyond the nearest center: runners-up, shares and examples. */
#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/solve/model.h"

/* Up to this many, the nearest are picked in one pass; for more, all are sorted. */
#define FEW 16

struct entrant {
    double dist_sq;
    uint32_t index;
};

static int by_distance(const void *left, const void *right)
{
    const struct entrant *a = left, *b = right;
    if (a->dist_sq != b->dist_sq)
        return a->dist_sq < b->dist_sq ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Leaves the `top` smallest of `n` distances at the front of `entrants`, in order. */
static void rank(const double *dist_sq, size_t n, size_t top, struct entrant *entrants)
{
    if (top > FEW) {
        for (uint32_t i = 0; i < n; i++)
            entrants[i] = (struct entrant){dist_sq[i], i};
        qsort(entrants, n, sizeof *entrants, by_distance);
        return;
    }
    for (uint32_t i = 0; i < n; i++) {
        size_t place = size_min(i, top);
        for (; place > 0 && entrants[place - 1].dist_sq > dist_sq[i]; place--)
            entrants[place] = entrants[place - 1];
        entrants[place] = (struct entrant){dist_sq[i], i};
    }
}

/* model_match may add squares in another order than the measuring kernel. Its answer leads, so that
 * the last bit cannot set model_rank against model_assign. */
static void rank_row(const struct model *model, struct rows row, struct entrant winner,
                     uint32_t top, double *dist_sq, struct entrant *entrants)
{
    const struct selection all = {model->centers, model->dims, NULL, model->k, model->divisors};
    kernels()->measure_from(row, &all, dist_sq);
    const double tie = fmax(dist_sq[winner.index], winner.dist_sq);
    dist_sq[winner.index] = -1;
    rank(dist_sq, model->k, top, entrants);
    for (size_t i = 0; i < top && entrants[i].dist_sq <= tie; i++)
        entrants[i].dist_sq = winner.dist_sq;
}

int model_rank(const struct model *model, struct rows rows, uint32_t top, int64_t *labels,
               double *distances)
{
    double *to_centers = array_new(model->k, sizeof(double));
    struct entrant *entrants = array_new(model->k, sizeof *entrants);
    int error = to_centers && entrants ? 0 : -ENOMEM;
    for (size_t first = 0; !error && first < rows.n; first += MODEL_MATCH_ROWS) {
        struct model_matches matches;
        const struct rows chunk =
            rows_slice(rows, first, size_min(MODEL_MATCH_ROWS, rows.n - first));
        error = model_match(model, chunk, &matches);
        for (size_t row = 0; !error && row < chunk.n; row++) {
            const struct entrant winner = {matches.dist_sq[row], matches.nearest[row]};
            rank_row(model, rows_slice(chunk, row, 1), winner, top, to_centers, entrants);
            for (size_t i = 0; i < top; i++) {
                *labels++ = model->ids[entrants[i].index];
                *distances++ = sqrt(entrants[i].dist_sq);
            }
        }
    }
    free(to_centers);
    free(entrants);
    return error;
}

static int by_id(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Differences are squared as parts of the largest, so that none overflows or vanishes. */
static void share_out(const struct model *model, struct rows row, const double *center,
                      double *shares)
{
    for (uint32_t dim = 0; dim < model->dims; dim++) {
        const double divisor = model->divisors ? model->divisors[dim] : 1;
        shares[dim] = fmin(fabs(rows_at(row, 0, dim) - center[dim]) / divisor, KERNEL_MAX_DIST_SQ);
    }
    const double largest = shares[array_argmax(shares, model->dims)];
    if (largest == 0)
        return;
    for (uint32_t dim = 0; dim < model->dims; dim++)
        shares[dim] = (shares[dim] / largest) * (shares[dim] / largest);
    const double total = array_sum(shares, model->dims);
    for (uint32_t dim = 0; dim < model->dims; dim++)
        shares[dim] /= total;
}

void model_explain(const struct model *model, struct rows rows, const int64_t *labels,
                   double *shares)
{
    for (size_t row = 0; row < rows.n; row++, shares += model->dims) {
        const int64_t *id = bsearch(&labels[row], model->ids, model->k, sizeof *id, by_id);
        if (id)
            share_out(model, rows_slice(rows, row, 1),
                      model->centers + (size_t)(id - model->ids) * model->dims, shares);
        else
            memset(shares, 0, model->dims * sizeof(double));
    }
}

int model_examples(const struct model *model, const struct cloud *cloud, uint32_t n,
                   uint32_t *counts, uint32_t *picks)
{
    for (size_t cluster = 0; cluster < model->k; cluster++)
        counts[cluster] = 0;
    if (model->k == 0 || !cloud->examples)
        return 0;
    uint32_t *nearest = array_new(cloud->n, sizeof(uint32_t));
    double *dist_sq = array_new(cloud->n, sizeof(double));
    struct entrant *entrants = array_new(cloud->n, sizeof *entrants);
    int error = nearest && dist_sq && entrants ? 0 : -ENOMEM;
    if (!error)
        error = finder_search(&model->finder, rows_of(cloud->examples, cloud->dims, cloud->n),
                              &(struct matches){nearest, dist_sq, NULL});
    if (!error)
        rank(dist_sq, cloud->n, cloud->n, entrants);
    for (size_t i = 0; !error && i < cloud->n; i++) {
        const size_t cluster = nearest[entrants[i].index];
        if (counts[cluster] < n)
            picks[cluster * n + counts[cluster]++] = entrants[i].index;
    }
    free(nearest);
    free(dist_sq);
    free(entrants);
    return error;
}
