#include "support.h"

#include "engine/solve/clustering.h"

static struct summary *line_of(const double *values, size_t n)
{
    return summary_of(&(struct summary_options){.dims = 1, .capacity = 64}, rows_of(values, 1, n),
                      NULL, n);
}

static void seeds_are_drawn_by_weight_and_squared_distance(void **state)
{
    (void)state;
    enum {
        DRAWS = 6000
    };
    const struct cloud cloud = {1, 3, (double[]){0, 1, 2}, .weights = (double[]){1, 2, 1}};
    const double expected[3][3] = {{0, 1 / 12.0, 1 / 6.0}, {0.25, 0, 0.25}, {1 / 6.0, 1 / 12.0, 0}};
    double seen[3][3] = {0};
    for (uint64_t seed = 0; seed < DRAWS; seed++) {
        struct clustering clustering;
        assert_int_equal(clustering_init(&clustering, &cloud, OBJECTIVE_MEANS, 2), 0);
        clustering.seed = seed;
        assert_int_equal(clustering_seed(&clustering, 2, 1), 0);
        seen[(int)clustering.centers[0]][(int)clustering.centers[1]] += 1.0 / DRAWS;
        clustering_fini(&clustering);
    }
    for (size_t i = 0; i < 9; i++)
        assert_close(seen[i / 3][i % 3], expected[i / 3][i % 3], 0.15);
}

static void a_round_of_lloyd_moves_centers_to_weighted_means(void **state)
{
    (void)state;
    double *points = blobs(1, 200, 5, 200), *weights = blobs(2, 200, 1, 200);
    double sums[6 * 5] = {0}, masses[6] = {0};
    for (size_t i = 0; i < 200; i++) {
        size_t c = plain_nearest(points + i * 5, points, 5, 6);
        masses[c] += weights[i];
        for (size_t dim = 0; dim < 5; dim++)
            sums[c * 5 + dim] += weights[i] * points[i * 5 + dim];
    }
    struct clustering clustering;
    const struct cloud cloud = {5, 200, points, .weights = weights};
    assert_int_equal(clustering_init(&clustering, &cloud, OBJECTIVE_MEANS, 6), 0);
    assert_int_equal(clustering_load(&clustering, points, 6), 0);
    assert_int_equal(clustering_descend(&clustering, (struct descent){.max_rounds = 1}), 0);
    for (size_t i = 0; i < COUNT(sums); i++)
        assert_close(clustering.centers[i], sums[i] / masses[i / 5], 1e-12);
    clustering_fini(&clustering);
    free(points);
    free(weights);
}

/* Tries all 3^8 ways to label 8 numbers. */
static double optimum_of_three(const double *values)
{
    double best = INFINITY;
    for (unsigned labels = 0; labels < 6561; labels++) {
        double n[3] = {0}, sums[3] = {0}, cost = 0;
        for (unsigned i = 0, rest = labels; i < 8; i++, rest /= 3) {
            n[rest % 3]++;
            sums[rest % 3] += values[i];
        }
        for (unsigned i = 0, rest = labels; i < 8; i++, rest /= 3)
            cost += pow(values[i] - sums[rest % 3] / n[rest % 3], 2);
        best = fmin(best, cost);
    }
    return best;
}

static void small_problems_are_solved_to_their_optimum(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 20; seed++) {
        double *values = blobs(seed, 8, 1, 8);
        struct summary *summary = line_of(values, 8);
        struct model *model = solved(summary, 3, NULL);
        assert_close(model->cost, optimum_of_three(values), 1e-9);
        model_free(model);
        summary_free(summary);
        free(values);
    }
}

static void few_distinct_points_give_few_centers_heaviest_first(void **state)
{
    (void)state;
    for (size_t n = 0; n <= 3; n += 3) {
        struct summary *summary = line_of((double[]){9, 7, 7}, n);
        struct model *model = solved(summary, 4, NULL);
        assert_true(model->k == (n ? 2 : 0) && model->cost == 0);
        assert_true(n == 0 || (model->centers[0] == 7 && model->weights[0] == 2));
        model_free(model);
        summary_free(summary);
    }
}

static void ids_last_and_are_never_reused(void **state)
{
    (void)state;
    struct summary *summary = line_of((double[]){0, 1, 2, 10, 12}, 5);
    struct model *first = solved(summary, 2, NULL);
    feed(summary, rows_of((double[]){1000}, 1, 1), NULL, 5, 1);
    struct model *second = solved(summary, 2, first), *third = solved(summary, 3, second);
    assert_memory_equal(second->ids, ((int64_t[]){0, 2}), 2 * sizeof(int64_t));
    assert_memory_equal(third->ids, ((int64_t[]){0, 2, 3}), 3 * sizeof(int64_t));
    assert_memory_equal(third->centers, ((double[]){1, 1000, 11}), 3 * sizeof(double));
    model_free(first);
    model_free(second);
    model_free(third);
    summary_free(summary);
}

static void the_same_cloud_gets_the_same_model_after_a_restart(void **state)
{
    (void)state;
    double *values = blobs(4, 2000, 1, 2000);
    struct summary *summary = line_of(values, 2000);
    struct model *first = solved(summary, 12, NULL), *stored = NULL;
    struct encoder before = {0}, after = {0};
    model_encode(first, &before);
    for (size_t size = 0; size <= before.size; size++)
        assert_int_equal(model_decode(&(struct decoder){.at = before.data, .left = size}, &stored),
                         size < before.size ? -EBADMSG : 0);
    struct model *second = solved(summary, 12, stored);
    model_encode(second, &after);
    assert_memory_equal(before.data, after.data, before.size);
    encoder_fini(&before);
    encoder_fini(&after);
    model_free(first);
    model_free(stored);
    model_free(second);
    summary_free(summary);
    free(values);
}

static bool refuse(struct task *task, double fraction)
{
    (void)task;
    return fraction < 0;
}

static void a_solve_can_be_cancelled(void **state)
{
    (void)state;
    const struct cloud cloud = {1, 2, (double[]){0, 1}, (double[]){1, 1},
                                .spreads = (double[]){0, 0}};
    struct model *model;
    assert_int_equal(solve(&cloud, &(struct solve_options){.k = 2}, &(struct task){refuse}, &model),
                     -ECANCELED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_are_drawn_by_weight_and_squared_distance),
        cmocka_unit_test(a_round_of_lloyd_moves_centers_to_weighted_means),
        cmocka_unit_test(small_problems_are_solved_to_their_optimum),
        cmocka_unit_test(few_distinct_points_give_few_centers_heaviest_first),
        cmocka_unit_test(ids_last_and_are_never_reused),
        cmocka_unit_test(the_same_cloud_gets_the_same_model_after_a_restart),
        cmocka_unit_test(a_solve_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
