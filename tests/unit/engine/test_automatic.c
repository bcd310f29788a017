#include "solving.h"

#include "engine/base/array.h"

/* Simulated Gaussian clusters on a lattice 8 deviations apart, of sizes from 1 to 10. With an odd
 * seed they are elongated. The caller frees the points. */
static double *mixture(uint64_t seed, size_t n, uint32_t dims, uint32_t k)
{
    double *points = array_new(n * dims, sizeof(double));
    for (size_t i = 0; i < n * dims; i++) {
        const size_t row = i / dims, dim = i % dims;
        const size_t cluster = row % 4 ? row / 4 % k / 3 * 3 : row / 4 % k;
        const size_t place[] = {cluster % 5, cluster / 5};
        const double deviation = seed % 2 && dim != cluster % dims ? 0.25 : 1;
        points[i] = (dim < 2 ? 8.0 * (double)place[dim] : 0) + deviation * random_normal(seed, i);
    }
    return points;
}

static struct model *streamed(struct rows rows, const struct model *previous)
{
    struct summary *summary = summary_of(
        &(struct summary_options){.dims = rows.dims, .capacity = 512}, rows, NULL, rows.n);
    struct model *model = solved(summary, 0, previous);
    summary_free(summary);
    return model;
}

static uint32_t k_of(const double *points, uint32_t dims, size_t n)
{
    struct model *model = streamed(rows_of(points, dims, n), NULL);
    const uint32_t k = model->k;
    model_free(model);
    return k;
}

static void tiny_inputs_get_the_obvious_k(void **state)
{
    (void)state;
    double sevens[1001] = {9};
    for (size_t i = 1; i < COUNT(sevens); i++)
        sevens[i] = 7;
    assert_int_equal(k_of((double[]){3, 4}, 2, 1), 1);
    assert_int_equal(k_of((double[]){0, 2, 10, 12}, 1, 4), 2);
    assert_int_equal(k_of((double[]){0, 2, 10, 12, 100, 102}, 1, 6), 3);
    assert_int_equal(k_of(sevens, 1, COUNT(sevens)), 2);
}

static void separate_clusters_are_counted(void **state)
{
    (void)state;
    for (uint32_t k = 1; k <= 25; k += 3) {
        const uint32_t dims = 2 + 5 * k % 15;
        double *points = mixture(k, 4000, dims, k);
        assert_int_equal(k_of(points, dims, 4000), k);
        free(points);
    }
}

static void a_gaussian_a_cube_and_a_coarse_sensor_are_one_cluster(void **state)
{
    (void)state;
    static double values[3][4000];
    for (size_t i = 0; i < 4000; i++) {
        values[0][i] = random_normal(1, i) * (i % 4 ? 1 : 10);
        values[1][i] = random_uniform(2, i);
        values[2][i] = round(2 * random_normal(3, i));
    }
    assert_int_equal(k_of(values[0], 4, 40), 1);
    assert_int_equal(k_of(values[0], 4, 1000), 1);
    assert_int_equal(k_of(values[1], 1, 4000), 1);
    assert_int_equal(k_of(values[1], 4, 1000), 1);
    assert_int_equal(k_of(values[2], 1, 4000), 1);
}

static void a_lopsided_mass_gets_a_few_centers_even_beside_an_outlier(void **state)
{
    (void)state;
    static double values[3000];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = random_exponential(4, i);
    const uint32_t k = k_of(values, 1, COUNT(values));
    assert_in_range(k, 2, 8);
    values[0] = 1e12;
    assert_int_equal(k_of(values, 1, COUNT(values)), k + 1);
}

static void wild_outliers_get_clusters_of_their_own(void **state)
{
    (void)state;
    double *points = mixture(6, 2000, 3, 5);
    points[0] = 1e90;
    assert_int_equal(k_of(points, 3, 2000), 6);
    points[4] = -1e6;
    assert_int_equal(k_of(points, 3, 2000), 7);
    free(points);
}

static void strays_nearby_get_no_clusters_but_a_small_tight_group_does(void **state)
{
    (void)state;
    double *points = mixture(6, 2000, 3, 5);
    points[2] = 50;
    points[5] = -50;
    assert_int_equal(k_of(points, 3, 2000), 5);
    for (size_t row = 2; row < 12; row++)
        memcpy(points + 3 * row, (double[]){0.1 * (double)row, 40, 0}, 3 * sizeof(double));
    assert_int_equal(k_of(points, 3, 2000), 6);
    free(points);
}

/* Two bars of width 1, which stand 2.2 summed deviations apart when their starts are 1.27 apart. */
static struct model *two_bars(double distance, struct model *previous)
{
    double values[400];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = (double)i / 400 + (i % 2 ? distance : 0);
    struct model *model = streamed(rows_of(values, 1, COUNT(values)), previous);
    model_free(previous);
    return model;
}

static void k_is_steady_near_a_threshold_but_follows_real_change(void **state)
{
    (void)state;
    const double distances[] = {1.2, 1.4, 1.2, 1.0, 1.2};
    const uint32_t expected[] = {1, 2, 2, 1, 1};
    struct model *model = NULL;
    for (size_t i = 0; i < COUNT(distances); i++) {
        model = two_bars(distances[i], model);
        assert_int_equal(model->k, expected[i]);
    }
    model_free(model);
}

static void the_curve_has_the_cost_at_each_k_and_outlasts_a_repeat(void **state)
{
    (void)state;
    const double curves[][6] = {
        {12139 + 1.0 / 3, 106, 6, 4, 2, 0}, {202, 22, 6, 4, 2, 0}, {51, 6, 1, 1, 1, 0}};
    struct cloud *cloud = cloud_of((double[]){0, 2, 10, 12, 100, 102}, 1, 6);
    for (size_t i = 0; i < COUNT(objectives); i++) {
        struct solve_options options = {.objective = objectives[i], .max_k = 32};
        struct model *first = solved_cloud(cloud, options);
        options.previous = first;
        struct model *second = solved_cloud(cloud, options);
        assert_true(second->k == 3 && second->n_curve == 6);
        for (size_t k = 0; k < 6; k++)
            assert_close(second->curve[k], curves[i][k], 1e-9);
        model_free(first);
        model_free(second);
    }
    cloud_free(cloud);
}

static void k_stays_within_its_limit(void **state)
{
    (void)state;
    struct cloud *cloud = cloud_of((double[]){0, 2, 10, 12, 100, 102}, 1, 6);
    for (uint32_t max_k = 1; max_k <= 2; max_k++) {
        struct model *model = solved_cloud(cloud, (struct solve_options){.max_k = max_k});
        assert_true(model->k == max_k && model->n_curve == max_k);
        model_free(model);
    }
    cloud_free(cloud);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_inputs_get_the_obvious_k),
        cmocka_unit_test(separate_clusters_are_counted),
        cmocka_unit_test(a_gaussian_a_cube_and_a_coarse_sensor_are_one_cluster),
        cmocka_unit_test(a_lopsided_mass_gets_a_few_centers_even_beside_an_outlier),
        cmocka_unit_test(wild_outliers_get_clusters_of_their_own),
        cmocka_unit_test(strays_nearby_get_no_clusters_but_a_small_tight_group_does),
        cmocka_unit_test(k_is_steady_near_a_threshold_but_follows_real_change),
        cmocka_unit_test(the_curve_has_the_cost_at_each_k_and_outlasts_a_repeat),
        cmocka_unit_test(k_stays_within_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
