/* Forgetting in event time. */
#include "summaries.h"

#include "engine/kernels/kernels.h"

static const struct summary_options minute = {.dims = 1, .capacity = 16, .half_life = 60};

static void add_one(struct summary *summary, double value, double weight, double time)
{
    const struct summary_batch batch = {rows_of(&value, 1, 1), &weight, .time = time};
    assert_int_equal(summary_add(summary, &batch, NULL), 0);
}

static void assert_center(const struct summary *summary, double center, double weight)
{
    struct model *model = solved(summary, 1, NULL);
    assert_close(model->centers[0], center, 1e-14);
    assert_close(model->weights[0], weight, 1e-14);
    model_free(model);
}

static void powers_of_two_are_accurate_and_exact_when_whole(void **state)
{
    (void)state;
    double times[1001], powers[1001];
    for (size_t i = 0; i < COUNT(times); i++)
        times[i] = 0.5 * (double)i;
    kernels()->grow_with_time(times, COUNT(times), 448, 7, powers);
    for (size_t i = 0; i < COUNT(times); i++)
        assert_close(powers[i], exp2((times[i] - 448) / 7), i % 14 ? 1e-15 : 0);
}

static void rows_count_by_their_own_time_in_either_order(void **state)
{
    (void)state;
    for (int first = 0; first < 2; first++) {
        struct summary *summary = summary_empty(&minute);
        assert_true(summary_stats(summary).present == -INFINITY);
        add_one(summary, 30.0 * first, 1, 60.0 * first);
        add_one(summary, 30.0 * !first, 1, 60.0 * !first);
        assert_center(summary, 20, 1.5);
        assert_true(summary_stats(summary).weight == 1.5 && summary_stats(summary).present == 60);
        summary_free(summary);
    }
}

static void a_pause_keeps_what_still_has_weight(void **state)
{
    (void)state;
    struct summary *summary = summary_empty(&minute);
    add_one(summary, 0, 4096, 0);
    add_one(summary, 10, 1, 600);
    assert_center(summary, 2, 5);
    add_one(summary, 10, 999, 600);
    assert_center(summary, 10, 1000);
    summary_free(summary);
}

static void a_long_silence_leaves_only_what_follows_it(void **state)
{
    (void)state;
    struct summary *summary = summary_empty(&minute);
    for (int i = 0; i < 100; i++)
        add_one(summary, i, 1, 0);
    add_one(summary, 7, 0, 1e9); /* no weight, so the old points are all that is known */
    restart(&summary, &minute);
    struct model *model = solved(summary, 1, NULL);
    assert_close(model->centers[0], 49.5, 1e-14);
    assert_true(model->weights[0] > 0);
    model_free(model);

    add_one(summary, 1e6, 1, 1e9);
    assert_center(summary, 1e6, 1);
    assert_true(summary_stats(summary).lossless);
    summary_free(summary);
}

static void any_half_life_can_run_for_years(void **state)
{
    (void)state;
    const double half_lives[] = {5e-324, 1e-3, 86400, 864000, 1e308};
    for (size_t i = 0; i < COUNT(half_lives); i++) {
        struct summary_options options = minute;
        options.half_life = half_lives[i];
        struct summary *summary = summary_empty(&options);
        double weight = 0;
        for (int day = 0; day < 3000; day++) {
            add_one(summary, random_normal(1, (uint64_t)day), 1, 1.7e9 + 86400.0 * day);
            weight = weight * exp2(-86400 / half_lives[i]) + 1;
        }
        restart(&summary, &options);
        assert_close(summary_stats(summary).weight, weight, 0.02);
        summary_free(summary);
    }
}

static void the_half_life_can_change_and_history_is_kept(void **state)
{
    (void)state;
    struct summary_options options = {.dims = 1, .capacity = 16};
    struct summary *summary = summary_empty(&options);
    const double half_lives[] = {60, 30, 0, 60}, expected[] = {5, 2.25, 3.25, 2.625};
    add_one(summary, 3, 8, 0);
    for (size_t i = 0; i < COUNT(half_lives); i++) {
        options.half_life = half_lives[i];
        assert_int_equal(summary_configure(summary, &options), 0);
        restart(&summary, &options);
        add_one(summary, 3, 1, 60.0 * (double)(i + 1));
        assert_center(summary, 3, expected[i]);
    }
    summary_free(summary);
}

/* Ten half-lives of one regime, then ten of another, with its own size and place. */
static void check_regime_change(struct summary_options options, double size, double offset)
{
    enum {
        N = 5000,
        DIMS = 2,
        K = 4
    };
    static double points[2 * N * DIMS], times[2 * N], centers[K * DIMS];
    for (size_t i = 0; i < 2 * N * DIMS; i++) {
        const size_t row = i / DIMS;
        const double center = 100 * random_uniform(row / N, i % (K * DIMS));
        points[i] =
            row < N ? center + random_normal(1, i) : offset + size * (center + random_normal(1, i));
        centers[i % (K * DIMS)] = offset + size * center;
        times[row] = (double)row;
    }
    options.dims = DIMS;
    options.capacity = 96;
    options.half_life = N / 10.0;
    struct summary *summary = summary_of_batch(
        &options, &(struct summary_batch){rows_of(points, DIMS, 2 * N), .times = times});
    const struct rows recent = rows_of(points + N * DIMS, DIMS, N);
    const double ratio = cost_of_summary(summary, recent, K, options.objective) /
                         plain_cost(options.objective, recent, centers, K);
    assert_true(ratio <= (options.objective == OBJECTIVE_CENTER ? 2 : 1.05));
    assert_true(summary_stats(summary).facilities >= options.capacity / 4);
    summary_free(summary);
}

static void a_new_regime_takes_over_wherever_and_however_narrow_it_is(void **state)
{
    (void)state;
    const struct summary_options kinds[] = {
        {.method = SUMMARY_KMEANS},      {.objective = OBJECTIVE_MEDIAN},
        {.objective = OBJECTIVE_CENTER}, {.method = SUMMARY_PHASED, .k = 4},
        {.method = SUMMARY_CORESET},
    };
    for (size_t i = 0; i < COUNT(kinds); i++) {
        check_regime_change(kinds[i], 1, 0);
        check_regime_change(kinds[i], 1, 1e9);
        check_regime_change(kinds[i], 1e-4, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_of_two_are_accurate_and_exact_when_whole),
        cmocka_unit_test(rows_count_by_their_own_time_in_either_order),
        cmocka_unit_test(a_pause_keeps_what_still_has_weight),
        cmocka_unit_test(a_long_silence_leaves_only_what_follows_it),
        cmocka_unit_test(any_half_life_can_run_for_years),
        cmocka_unit_test(the_half_life_can_change_and_history_is_kept),
        cmocka_unit_test(a_new_regime_takes_over_wherever_and_however_narrow_it_is),
    };
    return run_on_every_target(tests, COUNT(tests));
}
