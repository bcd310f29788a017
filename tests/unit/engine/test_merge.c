/* Merging summaries. */
#include "summaries.h"

#include "engine/summary/method.h"

enum {
    N = 8000,
    DIMS = 3
};

/* The fields widen at different rates, so that parts of the stream learn different scales. */
static double points[N * DIMS], times[N];
static const struct summary_batch stream = {.rows = {points, SCALAR_F64, DIMS, N}, .times = times};

static int make_stream(void **state)
{
    (void)state;
    for (size_t i = 0; i < N * DIMS; i++) {
        const size_t row = i / DIMS;
        points[i] = 5 + random_normal(1, i) * pow(1 + 2.0 * (double)row / N, (double)(i % DIMS));
        times[row] = 1.7e9 + (double)row;
    }
    return 0;
}

/* Merges in a summary of `n` rows from `first` on, which numbers them from 0. */
static void merge_part(struct summary *target, const struct summary_options *options,
                       const struct summary_batch *whole, size_t first, size_t n)
{
    struct summary_batch part = batch_slice(whole, first, n);
    part.first_row = 0;
    struct summary *source = summary_of_batch(options, &part);
    assert_int_equal(summary_merge(target, source, first), 0);
    assert_true(summary_stats(target).facilities <= target->capacity);
    summary_free(source);
}

static void no_spread_is_dropped(void **state)
{
    (void)state;
    static double line[20000];
    for (size_t i = 0; i < COUNT(line); i++)
        line[i] = (double)i;
    const struct summary_options options = {.dims = 1, .capacity = 64};
    const struct summary_batch all = {.rows = rows_of(line, 1, 20000)};
    struct summary *summary = summary_of(&options, rows_of(line, 1, 10000), NULL, N);
    merge_part(summary, &options, &all, 10000, 10000);

    struct model *model = solved(summary, 1, NULL);
    assert_true(model->weights[0] == 20000);
    assert_close(model->centers[0], 9999.5, 1e-13);
    assert_close(model->cost, 666666665000.0, 1e-13);
    model_free(model);
    summary_free(summary);
}

#define KIND(size, ...)                                       \
    {                                                         \
        .dims = DIMS, .capacity = (size), .k = 3, __VA_ARGS__ \
    }

static void any_kinds_merge_and_go_on(void **state)
{
    (void)state;
    const double divisors[DIMS] = {0.1, 1, 10};
    const struct summary_options kinds[] = {
        KIND(4, .method = SUMMARY_KMEANS),
        KIND(300, .objective = OBJECTIVE_MEDIAN, .scaling = SCALING_STANDARD),
        KIND(40, .method = SUMMARY_PHASED, .scaling = SCALING_GIVEN, .divisors = divisors),
        KIND(30, .method = SUMMARY_CORESET, .scaling = SCALING_STANDARD),
        KIND(50, .objective = OBJECTIVE_CENTER),
        KIND(20, .objective = OBJECTIVE_CENTER, .scaling = SCALING_STANDARD),
        KIND(60, .method = SUMMARY_FACILITY, .facility_cost = 9),
    };
    const struct summary_batch all = batch_slice(&stream, 0, 900);
    for (size_t pair = 0; pair < COUNT(kinds) * COUNT(kinds); pair++) {
        const struct summary_options *to = &kinds[pair / COUNT(kinds)];
        const struct summary_options *from = &kinds[pair % COUNT(kinds)];
        const bool center = to->objective == OBJECTIVE_CENTER;
        if (to->method == SUMMARY_FACILITY || (to->scaling && !from->scaling) ||
            (center && from->objective != OBJECTIVE_CENTER))
            continue;
        struct summary *summary = summary_empty(to);
        feed_part(summary, &all, 0, 10, N);
        merge_part(summary, from, &all, 10, 390);
        merge_part(summary, from, &all, 400, 0);
        merge_part(summary, from, &all, 400, 300);
        restart(&summary, to);
        feed_part(summary, &all, 700, 200, N);
        assert_conserves(summary, &all, 0);
        if (center)
            assert_covers(summary, all.rows);
        summary_free(summary);
    }
}

static void lossless_sources_that_fit_stay_lossless(void **state)
{
    (void)state;
    const double values[] = {1, 2, 3, 3, 4, 1, 5};
    const struct summary_batch all = {.rows = rows_of(values, 1, COUNT(values))};
    const struct summary_options options = {.dims = 1, .capacity = 4};
    struct summary *summary = summary_empty(&options);
    merge_part(summary, &options, &all, 0, 3);
    merge_part(summary, &options, &all, 3, 3);
    assert_true(summary_stats(summary).lossless);
    assert_memory_equal(summary->facilities.weights, ((double[]){2, 1, 2, 1}), sizeof(double[4]));
    merge_part(summary, &options, &all, 6, 1);
    assert_false(summary_stats(summary).lossless);
    summary_free(summary);
}

static void sources_count_by_their_own_time_in_either_order(void **state)
{
    (void)state;
    const struct summary_options options =
        KIND(64, .half_life = N / 4.0, .scaling = SCALING_STANDARD);
    for (size_t first = 0; first < N; first += N / 2) {
        struct summary *summary = summary_empty(&options);
        merge_part(summary, &options, &stream, first, N / 2);
        assert_int_equal(summary_stats(summary).warm_up_left, 0);
        merge_part(summary, &options, &stream, N / 2 - first, N / 2);
        restart(&summary, &options);
        assert_true(summary_stats(summary).present == times[N - 1]);
        assert_conserves(summary, &stream, options.half_life);
        summary_free(summary);
    }
}

static void sixteen_parts_cluster_as_well_as_the_whole(void **state)
{
    (void)state;
    const struct summary_options options = {.dims = DIMS, .capacity = 400};
    struct summary *whole = summary_of_batch(&options, &stream), *merged = summary_empty(&options);
    for (size_t first = 0; first < N; first += N / 16)
        merge_part(merged, &options, &stream, first, N / 16);
    assert_true(cost_of_summary(merged, stream.rows, 12, OBJECTIVE_MEANS) <=
                1.02 * cost_of_summary(whole, stream.rows, 12, OBJECTIVE_MEANS));
    summary_free(whole);
    summary_free(merged);
}

static void merging_back_and_forth_never_overflows(void **state)
{
    (void)state;
    const struct summary_options options = {.dims = DIMS, .capacity = 4};
    struct summary *pair[2];
    for (size_t i = 0; i < 2; i++)
        pair[i] = summary_of(&options, rows_slice(stream.rows, i, 9), NULL, N);
    for (size_t i = 0; i < 2000; i++)
        assert_int_equal(summary_merge(pair[i % 2], pair[1 - i % 2], INT64_MAX), 0);
    for (size_t i = 0; i < 2; i++) {
        restart(&pair[i], &options);
        summary_free(pair[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_spread_is_dropped),
        cmocka_unit_test(any_kinds_merge_and_go_on),
        cmocka_unit_test(lossless_sources_that_fit_stay_lossless),
        cmocka_unit_test(sources_count_by_their_own_time_in_either_order),
        cmocka_unit_test(sixteen_parts_cluster_as_well_as_the_whole),
        cmocka_unit_test(merging_back_and_forth_never_overflows),
    };
    return cmocka_run_group_tests(tests, make_stream, NULL);
}
