/* Medians, k-center, divisors and the ball step, on clouds. */
#include "solving.h"

#include "engine/base/array.h"

/* The best three of nine points in the plane, as centers. */
static double best_three_points(enum objective objective, const double *points)
{
    double best = INFINITY;
    for (size_t picks = 0; picks < (size_t)9 * 9 * 9; picks++) {
        double centers[6];
        for (size_t i = 0, rest = picks; i < 3; i++, rest /= 9)
            memcpy(centers + 2 * i, points + 2 * (rest % 9), 2 * sizeof(double));
        best = fmin(best, plain_cost(objective, rows_of(points, 2, 9), centers, 3));
    }
    return best;
}

static void no_choice_of_input_points_is_better_and_the_cost_is_exact(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 18; seed++) {
        const enum objective objective = objectives[seed % 3];
        double *points = blobs(seed, 9, 2, 9);
        struct cloud *cloud = cloud_of(points, 2, 9);
        struct model *model =
            solved_cloud(cloud, (struct solve_options){3, .objective = objective});
        assert_close(model->cost, plain_cost(objective, rows_of(points, 2, 9), model->centers, 3),
                     1e-12);
        assert_true(model->cost <= best_three_points(objective, points) * (1 + 1e-9));
        model_free(model);
        cloud_free(cloud);
        free(points);
    }
}

static struct model *one_center(const double *points, uint32_t dims, size_t n,
                                enum objective objective)
{
    struct cloud *cloud = cloud_of(points, dims, n);
    struct model *model = solved_cloud(cloud, (struct solve_options){1, .objective = objective});
    cloud_free(cloud);
    return model;
}

static void a_median_is_geometric_and_ignores_an_outlier(void **state)
{
    (void)state;
    struct model *line = one_center((double[]){0, 1, 2, 4, 1e9}, 1, 5, OBJECTIVE_MEDIAN);
    struct model *fermat = one_center((double[]){-1, 0, 1, 0, 0, 5}, 2, 3, OBJECTIVE_MEDIAN);
    assert_true(line->centers[0] == 2);
    assert_close(fermat->centers[1], 1 / sqrt(3), 1e-4);
    assert_close(fermat->cost, 5 + sqrt(3), 1e-9);
    model_free(line);
    model_free(fermat);
}

static void one_center_is_the_middle_of_the_smallest_ball(void **state)
{
    (void)state;
    struct model *line = one_center((double[]){0, 1, 2, 10}, 1, 4, OBJECTIVE_CENTER);
    struct model *circle = one_center((double[]){3, 4, -3, 4, 0, -5, 1, 1}, 2, 4, OBJECTIVE_CENTER);
    assert_true(line->centers[0] == 5 && line->cost == 5);
    assert_close(circle->cost, 5.0, 1e-3);
    model_free(line);
    model_free(circle);
}

static void the_k_center_cost_covers_every_reach(void **state)
{
    (void)state;
    struct cloud *cloud = cloud_of((double[]){0, 10, 100}, 1, 3);
    cloud->reaches = array_new(3, sizeof(double));
    cloud->reaches[1] = 4;
    struct model *model =
        solved_cloud(cloud, (struct solve_options){2, .objective = OBJECTIVE_CENTER});
    assert_close(model->cost, 7.0, 1e-12);
    assert_close(model->centers[0], 7.0, 1e-12);
    model_free(model);
    cloud_free(cloud);
}

static void divisors_decide_the_clusters_and_centers_keep_their_units(void **state)
{
    (void)state;
    struct cloud *cloud = cloud_of((double[]){100000, 1, 100400, 1, 100000, 5, 100400, 5}, 2, 4);
    cloud->divisors = array_new(2, sizeof(double));
    memcpy(cloud->divisors, (double[]){1000, 1}, 2 * sizeof(double));
    const double costs[] = {0.16, 0.8, 0.2};
    for (size_t i = 0; i < COUNT(objectives); i++) {
        struct model *model =
            solved_cloud(cloud, (struct solve_options){2, .objective = objectives[i]});
        assert_close(model->cost, costs[i], 1e-12);
        assert_true(model->centers[1] * model->centers[3] == 5 && model->divisors[0] == 1000);
        assert_true(objectives[i] == OBJECTIVE_MEDIAN || model->centers[0] == 100200);
        model_free(model);
    }
    cloud_free(cloud);
}

static void the_ball_step_takes_the_mean_of_the_points_near_a_center(void **state)
{
    (void)state;
    struct cloud *cloud = cloud_of((double[]){-1, 0, 4, -15, 29, 31}, 1, 6);
    struct model *model = solved_cloud(cloud, (struct solve_options){2, .ball = true});
    assert_close(model->centers[0], 1.0, 1e-12);
    assert_true(model->centers[1] == 30 && model->weights[0] == 4);
    assert_close(model->cost, 4 + 1 + 9 + 256 + 2.0, 1e-12);
    model_free(model);
    cloud_free(cloud);
}

static void a_warm_solve_keeps_ids_and_follows_the_points(void **state)
{
    (void)state;
    double *points = blobs(3, 60, 3, 4);
    for (size_t i = 0; i < COUNT(objectives); i++) {
        struct cloud *cloud = cloud_of(points, 3, 60);
        struct solve_options options = {4, .objective = objectives[i]};
        struct model *before = solved_cloud(cloud, options);
        for (size_t j = 0; j < 180; j++)
            cloud->points[j] += 2;
        options.previous = before;
        struct model *after = solved_cloud(cloud, options);
        assert_memory_equal(after->ids, before->ids, 4 * sizeof(int64_t));
        for (size_t j = 0; j < 12; j++)
            assert_true(fabs(after->centers[j] - before->centers[j] - 2) < 0.5);
        model_free(before);
        model_free(after);
        cloud_free(cloud);
    }
    free(points);
}

static void extreme_values_weights_and_divisors_give_a_model_that_can_be_stored(void **state)
{
    (void)state;
    const double sizes[] = {1e-300, 1e-170, 1, 1e100};
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct cloud *cloud = cloud_new(2, 7);
        cloud->divisors = array_new(2, sizeof(double));
        for (size_t i = 0; i < 14; i++) {
            cloud->points[i] = sizes[random_bits(seed, i) % 4] * (2 * random_uniform(~seed, i) - 1);
            cloud->weights[i / 2] = sizes[random_bits(seed, 20 + i) % 4];
            cloud->spreads[i / 2] = seed % 5 ? 0 : sizes[random_bits(seed, 40 + i) % 4];
            cloud->divisors[i % 2] = sizes[random_bits(seed, 60 + i) % 4];
        }
        const struct solve_options options = {seed % 4, .objective = objectives[seed % 3],
                                              .ball = seed % 7 == 0};
        struct model *model = solved_cloud(cloud, options), *stored;
        struct encoder bytes = {0};
        model_encode(model, &bytes);
        assert_int_equal(
            model_decode(&(struct decoder){.at = bytes.data, .left = bytes.size}, &stored), 0);
        assert_close(array_sum(model->weights, model->k), array_sum(cloud->weights, 7), 1e-12);
        encoder_fini(&bytes);
        model_free(model);
        model_free(stored);
        cloud_free(cloud);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_choice_of_input_points_is_better_and_the_cost_is_exact),
        cmocka_unit_test(a_median_is_geometric_and_ignores_an_outlier),
        cmocka_unit_test(one_center_is_the_middle_of_the_smallest_ball),
        cmocka_unit_test(the_k_center_cost_covers_every_reach),
        cmocka_unit_test(divisors_decide_the_clusters_and_centers_keep_their_units),
        cmocka_unit_test(the_ball_step_takes_the_mean_of_the_points_near_a_center),
        cmocka_unit_test(a_warm_solve_keeps_ids_and_follows_the_points),
        cmocka_unit_test(extreme_values_weights_and_divisors_give_a_model_that_can_be_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
