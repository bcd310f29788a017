/* Each method and objective of a summary against its own oracle. */
#include "summaries.h"

#include "engine/base/array.h"

enum {
    N = 4000,
    DIMS = 2,
    K = 5
};

/* Overlapping groups, one after another, with a few far outliers. */
static double points[N * DIMS];
static const struct rows stream = {points, SCALAR_F64, DIMS, N};

static int make_stream(void **state)
{
    (void)state;
    for (size_t i = 0; i < N * DIMS; i++) {
        const size_t row = i / DIMS, group = row * 7 / N;
        points[i] = 20 * random_uniform(1, group * DIMS + i % DIMS) +
                    random_normal(2, i) * (row % 500 == 499 ? 30 : 1);
    }
    return 0;
}

static double cost_under(struct summary_options options)
{
    options.dims = DIMS;
    options.capacity = 128;
    options.k = K;
    struct summary *summary = summary_of(&options, stream, NULL, N);
    const double cost = cost_of_summary(summary, stream, K, options.objective);
    summary_free(summary);
    return cost;
}

/* Swaps a center for one of a sample of the points, for as long as that helps. */
static double cost_of_local_search(enum objective objective)
{
    double centers[K * DIMS], trial[K * DIMS], best = INFINITY;
    memcpy(centers, points, sizeof centers);
    for (double before = NAN; before != best;) {
        before = best;
        for (size_t swap = 0; swap < 60 * K; swap++) {
            memcpy(trial, centers, sizeof trial);
            memcpy(trial + swap % K * DIMS, points + swap / K * 67 * DIMS, sizeof(double[DIMS]));
            const double cost = plain_cost(objective, stream, trial, K);
            if (cost < best) {
                best = cost;
                memcpy(centers, trial, sizeof trial);
            }
        }
    }
    return best;
}

static void every_method_comes_close_to_offline_local_search(void **state)
{
    (void)state;
    for (enum objective objective = OBJECTIVE_MEANS; objective <= OBJECTIVE_MEDIAN; objective++) {
        const double offline = cost_of_local_search(objective);
        const struct summary_options kinds[] = {
            {.method = SUMMARY_KMEANS, .objective = objective},
            {.method = SUMMARY_PHASED, .objective = objective},
            {.method = SUMMARY_PHASED, .objective = objective, .proof = true},
            {.method = SUMMARY_PHASED, .objective = objective, .beta = 1 + 1e-15},
            {.method = SUMMARY_CORESET, .objective = objective},
        };
        for (size_t i = 0; i < COUNT(kinds); i++)
            assert_true(cost_under(kinds[i]) <= 1.05 * offline);
    }
}

static double radius_of_gonzalez(size_t k)
{
    static double dist_sq[N];
    for (size_t c = 0, farthest = 0; c < k; c++, farthest = array_argmax(dist_sq, N))
        for (size_t i = 0; i < N; i++)
            dist_sq[i] = fmin(c ? dist_sq[i] : INFINITY,
                              plain_dist_sq(points + i * DIMS, points + farthest * DIMS, DIMS));
    return sqrt(dist_sq[array_argmax(dist_sq, N)]);
}

static void k_center_is_close_to_gonzalez_whatever_the_seed(void **state)
{
    (void)state;
    const double radius = cost_under((struct summary_options){.objective = OBJECTIVE_CENTER});
    assert_true(radius <= 1.5 * radius_of_gonzalez(K));
    assert_true(radius ==
                cost_under((struct summary_options){.objective = OBJECTIVE_CENTER, .seed = 9}));
}

static void reaches_cover_every_point_and_stay_small(void **state)
{
    (void)state;
    for (uint32_t capacity = 4; capacity <= 256; capacity *= 4) {
        const struct summary_options options = {
            .dims = DIMS, .capacity = capacity, .objective = OBJECTIVE_CENTER};
        struct summary *summary = summary_of(&options, stream, NULL, N);
        assert_true(assert_covers(summary, stream) <= 2.5 * radius_of_gonzalez(capacity / 2));
        summary_free(summary);
    }
}

static void a_small_gamma_bounds_the_facilities_of_a_phase(void **state)
{
    (void)state;
    const struct summary_options options = {
        .method = SUMMARY_PHASED, .dims = DIMS, .capacity = 512, .k = K, .beta = 2, .gamma = 2};
    struct summary *summary = summary_of(&options, rows_slice(stream, 0, 513), NULL, N);
    for (size_t row = 513; row < N; row++) {
        feed(summary, rows_slice(stream, row, 1), NULL, row, 1);
        assert_in_range(summary_stats(summary).facilities, K, K * (1 + log2((double)row + 2)));
    }
    summary_free(summary);
}

/* At capacity 64, a bucket has 8 facilities and the top has 40. The later points are close
 * together, so that no merge of theirs is too dear. */
static void a_coreset_has_a_bucket_for_each_set_bit_of_its_flushes(void **state)
{
    (void)state;
    const struct summary_options options = {
        .method = SUMMARY_CORESET, .dims = DIMS, .capacity = 64};
    struct summary *summary = summary_of(&options, rows_slice(stream, 0, 64), NULL, N);
    for (unsigned added = 1; added < 200; added++) {
        feed(summary, rows_of((double[]){0, 1e-6 * added}, DIMS, 1), NULL, 63 + added, 1);
        assert_int_equal(summary_stats(summary).facilities,
                         40 + 8 * __builtin_popcount(added / 8 % 4) + added % 8);
    }
    summary_free(summary);
}

static void examples_stay_put_while_points_only_join(void **state)
{
    (void)state;
    const struct summary_options options = {.dims = DIMS, .capacity = 128};
    struct summary *summary = summary_of(&options, stream, NULL, N);
    struct cloud *before = cloud_from(summary);
    feed(summary, rows_slice(stream, 0, 50), NULL, N, N);
    struct cloud *after = cloud_from(summary);
    assert_true(after->n >= before->n);
    assert_memory_equal(after->example_rows, before->example_rows, before->n * sizeof(int64_t));
    cloud_free(before);
    cloud_free(after);
    summary_free(summary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_comes_close_to_offline_local_search),
        cmocka_unit_test(k_center_is_close_to_gonzalez_whatever_the_seed),
        cmocka_unit_test(reaches_cover_every_point_and_stay_small),
        cmocka_unit_test(a_small_gamma_bounds_the_facilities_of_a_phase),
        cmocka_unit_test(a_coreset_has_a_bucket_for_each_set_bit_of_its_flushes),
        cmocka_unit_test(examples_stay_put_while_points_only_join),
    };
    return cmocka_run_group_tests(tests, make_stream, NULL);
}
