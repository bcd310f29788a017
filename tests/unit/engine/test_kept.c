#include "solving.h"

#include <pthread.h>

#include "engine/base/array.h"
#include "engine/solve/kept.h"

enum {
    N = 9000,
    DIMS = 3
};

static struct model *solved_run(struct point_run run, const double *divisors,
                                struct solve_options options)
{
    struct model *model;
    assert_int_equal(
        solve_points(&(struct point_set){run.rows.dims, 1, &run, divisors}, &options, NULL, &model),
        0);
    return model;
}

static void the_cost_is_exact_and_beats_the_true_centers(void **state)
{
    (void)state;
    double *points = blobs(1, N, DIMS, 6), truth[6 * DIMS];
    const struct rows rows = rows_of(points, DIMS, N);
    for (size_t i = 0; i < COUNT(truth); i++)
        truth[i] = 100 * random_uniform(~(uint64_t)1, i) + 0.5;
    for (size_t i = 0; i < COUNT(objectives); i++) {
        const struct solve_options options = {i ? 6 : 0, .objective = objectives[i], .threads = 2};
        struct model *model = solved_run((struct point_run){rows, NULL}, NULL, options);
        const double slack = objectives[i] == OBJECTIVE_CENTER ? 1.2 : 1;
        assert_true(model->k == 6 && model->weights[0] == N / 6.0);
        assert_close(model->cost, plain_cost(objectives[i], rows, model->centers, 6), 1e-12);
        assert_true(model->cost <= slack * plain_cost(objectives[i], rows, truth, 6));
        model_free(model);
    }
    free(points);
}

static void neither_threads_nor_the_cut_into_runs_change_the_result(void **state)
{
    (void)state;
    double *points = blobs(2, N, DIMS, N);
    char *bytes = malloc(1 + sizeof(float) * N * DIMS);
    for (size_t i = 0; i < (size_t)N * DIMS; i++)
        memcpy(bytes + 1 + i * sizeof(float), &(float){(float)points[i]}, sizeof(float));
    const struct rows wide = rows_of(points, DIMS, N), narrow = {bytes + 1, SCALAR_F32, DIMS, N};
    const struct point_run runs[] = {{.rows = rows_slice(wide, 0, 1)},
                                     {.rows = rows_slice(wide, 1, 0)},
                                     {.rows = rows_slice(narrow, 1, 5000)},
                                     {.rows = rows_slice(wide, 5001, N - 5001)}};
    struct model *one = solved_run((struct point_run){wide, NULL}, NULL,
                                   (struct solve_options){5, .threads = 1}),
                 *many;
    assert_int_equal(solve_points(&(struct point_set){DIMS, COUNT(runs), runs, NULL},
                                  &(struct solve_options){5, .threads = 3}, NULL, &many),
                     0);
    assert_memory_equal(one->centers, many->centers, sizeof(double) * 5 * DIMS);
    assert_true(one->cost == many->cost);
    model_free(one);
    model_free(many);
    free(bytes);
    free(points);
}

static void weights_count_and_weightless_points_do_not(void **state)
{
    (void)state;
    const struct rows rows = rows_of((double[]){1e9, 0, 4, 4, 100}, 1, 5);
    const struct point_run some = {rows, (double[]){0, 6, 1, 1, 0.5}},
                           none = {rows, (double[5]){0}};
    const double costs[] = {6, 4, 1}, centers[] = {1, 0, 2};
    for (size_t i = 0; i < COUNT(objectives); i++) {
        const struct solve_options options = {2, .objective = objectives[i]};
        struct model *model = solved_run(some, (double[]){2}, options),
                     *empty = solved_run(none, NULL, options);
        assert_true(model->centers[0] == centers[i] && model->centers[1] == 100);
        assert_true(model->cost == costs[i] && model->weights[0] == 8 && empty->k == 0);
        model_free(model);
        model_free(empty);
    }
}

static void duplicates_give_few_centers_and_an_outlier_is_found(void **state)
{
    (void)state;
    static double values[N];
    for (size_t i = 0; i < N; i++)
        values[i] = i == 5000 ? 1e9 : 0.1 * (double)(i % 3);
    struct model *model = solved_run((struct point_run){rows_of(values, 1, N), NULL}, NULL,
                                     (struct solve_options){.k = 10});
    assert_true(model->k == 4 && model->cost == 0 && model->centers[3] == 1e9);
    model_free(model);
}

static void the_ball_step_runs_on_all_points_and_ids_last(void **state)
{
    (void)state;
    const struct point_run run = {rows_of((double[]){-1, 0, 4, -15, 29, 31}, 1, 6), NULL};
    struct model *previous =
        solved_run((struct point_run){rows_of((double[]){30, 30, 0}, 1, 3), NULL}, NULL,
                   (struct solve_options){.k = 2});
    struct model *model =
        solved_run(run, NULL, (struct solve_options){2, .previous = previous, .ball = true});
    assert_true(model->ids[0] == 0 && model->centers[0] == 30);
    assert_close(model->centers[1], 1.0, 1e-12);
    model_free(previous);
    model_free(model);
}

struct watcher {
    struct task task;
    pthread_t thread;
    double fraction, limit;
};

static bool watch(struct task *task, double fraction)
{
    struct watcher *watcher = (struct watcher *)task;
    assert_true(pthread_equal(pthread_self(), watcher->thread));
    assert_true(watcher->fraction <= fraction && fraction <= 1);
    watcher->fraction = fraction;
    return fraction < watcher->limit;
}

static void progress_rises_and_every_stage_can_be_cancelled(void **state)
{
    (void)state;
    double *points = blobs(3, N, DIMS, N);
    const struct point_run run = {rows_of(points, DIMS, N), NULL};
    const double limits[] = {0, 0.1, 0.3, 0.51};
    for (size_t i = 0; i < COUNT(limits); i++) {
        struct watcher watcher = {{watch}, pthread_self(), 0, limits[i]};
        struct model *model;
        assert_int_equal(solve_points(&(struct point_set){DIMS, 1, &run, NULL},
                                      &(struct solve_options){.threads = 2}, &watcher.task, &model),
                         -ECANCELED);
    }
    free(points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cost_is_exact_and_beats_the_true_centers),
        cmocka_unit_test(neither_threads_nor_the_cut_into_runs_change_the_result),
        cmocka_unit_test(weights_count_and_weightless_points_do_not),
        cmocka_unit_test(duplicates_give_few_centers_and_an_outlier_is_found),
        cmocka_unit_test(the_ball_step_runs_on_all_points_and_ids_last),
        cmocka_unit_test(progress_rises_and_every_stage_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
