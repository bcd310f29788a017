#include "solving.h"

struct cloud *cloud_of(const double *points, uint32_t dims, size_t n)
{
    struct cloud *cloud = cloud_new(dims, n);
    memcpy(cloud->points, points, sizeof(double) * n * dims);
    for (size_t i = 0; i < n; i++)
        cloud->weights[i] = 1;
    return cloud;
}

struct model *solved_cloud(const struct cloud *cloud, struct solve_options options)
{
    struct model *model;
    assert_int_equal(solve(cloud, &options, NULL, &model), 0);
    return model;
}

double plain_cost(enum objective objective, struct rows points, const double *centers, size_t k)
{
    double cost = 0;
    for (size_t i = 0; i < points.n; i++) {
        const double *point = rows_slice(points, i, 1).values;
        const size_t nearest = plain_nearest(point, centers, points.dims, k);
        const double dist_sq = plain_dist_sq(point, centers + nearest * points.dims, points.dims);
        if (objective == OBJECTIVE_CENTER)
            cost = fmax(cost, sqrt(dist_sq));
        else
            cost += objective == OBJECTIVE_MEDIAN ? sqrt(dist_sq) : dist_sq;
    }
    return cost;
}

double random_normal(uint64_t seed, uint64_t key)
{
    return sqrt(2 * random_exponential(seed, 2 * key)) *
           cos(2 * M_PI * random_uniform(seed, 2 * key + 1));
}

int run_on_every_target(const struct CMUnitTest *tests, size_t n)
{
    const char *targets[] = {"baseline", "avx2", "avx512", "neon"};
    int failures = 0;
    for (size_t i = 0; i < COUNT(targets); i++)
        if (kernels_select(targets[i]))
            failures += _cmocka_run_group_tests(targets[i], tests, n, NULL, NULL);
    return failures;
}
