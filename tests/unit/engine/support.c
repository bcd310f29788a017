#include "support.h"

#include "engine/base/array.h"

double *blobs(uint64_t seed, size_t n, uint32_t dims, uint32_t k)
{
    double *points = array_new(n * dims, sizeof(double));
    for (size_t i = 0; i < n * dims; i++)
        points[i] =
            (float)(100 * random_uniform(~seed, i % ((size_t)k * dims)) + random_uniform(seed, i));
    return points;
}

double plain_dist_sq(const double *a, const double *b, uint32_t dims)
{
    double sum = 0;
    for (size_t dim = 0; dim < dims; dim++)
        sum += (a[dim] - b[dim]) * (a[dim] - b[dim]);
    return sum;
}

size_t plain_nearest(const double *point, const double *centers, uint32_t dims, size_t k)
{
    size_t best = 0;
    for (size_t c = 1; c < k; c++)
        if (plain_dist_sq(point, centers + c * dims, dims) <
            plain_dist_sq(point, centers + best * dims, dims))
            best = c;
    return best;
}

void feed(struct summary *summary, struct rows rows, const double *weights, uint64_t first_row,
          size_t batch_size)
{
    for (size_t i = 0; i < rows.n; i += batch_size) {
        const struct summary_batch batch = {
            .rows = rows_slice(rows, i, size_min(batch_size, rows.n - i)),
            weights ? weights + i : NULL,
            .first_row = first_row + i};
        assert_int_equal(summary_add(summary, &batch, NULL), 0);
    }
}

struct summary *summary_of(const struct summary_options *options, struct rows rows,
                           const double *weights, size_t batch_size)
{
    struct summary *summary;
    assert_int_equal(summary_new(options, &summary), 0);
    feed(summary, rows, weights, 0, batch_size);
    return summary;
}

struct model *solved(const struct summary *summary, uint32_t k, const struct model *previous)
{
    struct cloud *cloud;
    struct model *model;
    assert_int_equal(summary_cloud(summary, &cloud), 0);
    assert_int_equal(
        solve(cloud, &(struct solve_options){k, 1, .previous = previous}, NULL, &model), 0);
    cloud_free(cloud);
    return model;
}

struct assignment assignment_new(size_t n)
{
    return (struct assignment){array_new(n, sizeof(int64_t)), array_new(n, sizeof(double)),
                               array_new(n, sizeof(double))};
}

void assignment_free(struct assignment assignment)
{
    free(assignment.labels);
    free(assignment.distances);
    free(assignment.scores);
}
