/* Given and learned divisors. */
#include "summaries.h"

enum {
    N = 12000,
    WARM_UP = 1024,
    CHANGE = 2000
};

enum field {
    CLEAN,
    TINY,
    OFFSET,
    SENTINELS,
    FLAG,
    CONSTANT,
    ROUNDED,
    FAULTY,
    LATE,
    WAKING,
    DIMS
};

static double points[N][DIMS];
static const struct summary_batch stream = {.rows = {points, SCALAR_F64, DIMS, N}};
static const struct summary_options standard = {
    .dims = DIMS, .capacity = 128, .scaling = SCALING_STANDARD};

static int make_stream(void **state)
{
    (void)state;
    for (size_t i = 0; i < N; i++) {
        const bool changed = i >= CHANGE;
        points[i][CLEAN] = 3 * random_normal(CLEAN, i);
        points[i][TINY] = 1e-9 * random_normal(TINY, i);
        points[i][OFFSET] = 1.7e12 + random_normal(OFFSET, i);
        points[i][SENTINELS] = i % 32 == 31 ? -127 : 20 + random_normal(SENTINELS, i);
        points[i][FLAG] = i % 16 == 3;
        points[i][CONSTANT] = 500;
        points[i][ROUNDED] = i % 2 ? 0.3 : nextafter(0.3, 1);
        points[i][FAULTY] = random_normal(FAULTY, i) + (changed ? 50 : 0);
        points[i][LATE] = changed ? 1e3 * random_normal(LATE, i) : 0;
        points[i][WAKING] = random_normal(WAKING, i) * (changed ? 1 : 1e-6);
    }
    return 0;
}

static void given_divisors_decide_what_is_near(void **state)
{
    (void)state;
    const double values[] = {100000, 1, 100400, 1, 100000, 5, 100400, 5}, divisors[] = {1000, 1};
    const struct summary_options options = {
        .dims = 2, .capacity = 4, .scaling = SCALING_GIVEN, .divisors = divisors};
    struct summary *summary = summary_of(&options, rows_of(values, 2, 4), NULL, 4);
    struct model *model = solved(summary, 2, NULL);
    assert_memory_equal(summary_divisors(summary), divisors, sizeof divisors);
    assert_close(model->centers[0], 100200, 1e-15);
    assert_close(model->centers[2], 100200, 1e-15);
    assert_close(model->cost, 4 * 0.2 * 0.2, 1e-12);
    model_free(model);
    summary_free(summary);
}

static void the_warm_up_learns_deviations_without_outliers(void **state)
{
    (void)state;
    const double expected[] = {
        [CLEAN] = 3,    [TINY] = 1e-9,     [OFFSET] = 1, [SENTINELS] = 1, [FLAG] = sqrt(15) / 16,
        [CONSTANT] = 5, [ROUNDED] = 0.003, [FAULTY] = 1, [LATE] = 1,      [WAKING] = 1e-6};
    struct summary *summary = summary_empty(&standard);
    feed_part(summary, &stream, 0, 40, N);
    assert_int_equal(summary_stats(summary).warm_up_left, WARM_UP - 40);
    for (size_t dim = 0; dim < DIMS; dim++)
        assert_close(summary_divisors(summary)[dim], expected[dim], 0.3);

    feed_part(summary, &stream, 40, WARM_UP - 40, N);
    assert_int_equal(summary_stats(summary).warm_up_left, 0);
    for (size_t dim = 0; dim < DIMS; dim++)
        assert_close(summary_divisors(summary)[dim], expected[dim], 0.07);
    summary_free(summary);
}

static void afterwards_only_fields_that_were_still_are_learned(void **state)
{
    (void)state;
    double settled[DIMS];
    struct summary *summary = summary_empty(&standard);
    feed_part(summary, &stream, 0, WARM_UP, N);
    memcpy(settled, summary_divisors(summary), sizeof settled);
    feed_part(summary, &stream, WARM_UP, N - WARM_UP, N);

    for (size_t dim = 0; dim < LATE; dim++)
        assert_close(summary_divisors(summary)[dim], settled[dim], dim == ROUNDED ? 1e-14 : 0);
    assert_close(summary_divisors(summary)[LATE], 1e3, 0.2);
    assert_close(summary_divisors(summary)[WAKING], 1, 0.2);
    summary_free(summary);
}

/* The second field is 0, and so has the divisor 1, until it starts to move by a millionth. */
static void reaches_stay_true_and_small_when_a_divisor_plunges(void **state)
{
    (void)state;
    static double values[N][2];
    for (size_t i = 0; i < N; i++) {
        values[i][0] = points[i][CLEAN];
        values[i][1] = 1e-9 * points[i][LATE];
    }
    const struct summary_options options = {
        .dims = 2, .capacity = 32, .objective = OBJECTIVE_CENTER, .scaling = SCALING_STANDARD};
    const struct rows rows = {values, SCALAR_F64, 2, N};
    struct summary *summary = summary_of(&options, rows, NULL, N);
    assert_true(assert_covers(summary, rows) < 10);
    summary_free(summary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(given_divisors_decide_what_is_near),
        cmocka_unit_test(the_warm_up_learns_deviations_without_outliers),
        cmocka_unit_test(afterwards_only_fields_that_were_still_are_learned),
        cmocka_unit_test(reaches_stay_true_and_small_when_a_divisor_plunges),
    };
    return cmocka_run_group_tests(tests, make_stream, NULL);
}
