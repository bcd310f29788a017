#include "support.h"

#include "engine/summary/online.h"

enum {
    N = 3000,
    DIMS = 3
};

static const struct summary_options kmeans_options = {.dims = DIMS, .capacity = 96, .seed = 7};
static const struct summary_options facility_options = {
    .method = SUMMARY_FACILITY, .dims = DIMS, .capacity = 96, .seed = 7, .facility_cost = 40};
static const struct summary_options *const both[] = {&kmeans_options, &facility_options};

/* A drifting stream, so that groups split and facilities are consolidated. Some weights are 0. */
static double points[N * DIMS], weights[N];
static const struct rows stream = {points, SCALAR_F64, DIMS, N};

static int make_stream(void **state)
{
    (void)state;
    for (size_t i = 0; i < N * DIMS; i++) {
        points[i] = (float)(20 * random_uniform(1, i) + (double)i / 100);
        weights[i / DIMS] = (double)(i / DIMS % 4);
    }
    return 0;
}

/* Every facility is in exactly one group, and groups are in order and within their limit. */
static void check_index(const struct summary *summary)
{
    const struct index *index = &((const struct online *)summary)->index;
    bool seen[96] = {0};
    size_t total = 0;
    for (size_t g = 0; g < index->pivots.n; g++) {
        const struct group *group = &index->groups[g];
        assert_in_range(group->anchors.n, 1, index_group_limit(summary->capacity));
        for (size_t i = 0; i < group->anchors.n; i++, total++) {
            assert_true(group->members[i] < summary->facilities.n && !seen[group->members[i]]);
            assert_true(i == 0 || group->members[i - 1] < group->members[i]);
            seen[group->members[i]] = true;
        }
    }
    assert_int_equal(total, summary_stats(summary).lossless ? 0 : summary->facilities.n);
    assert_true(summary->facilities.n <= summary->capacity);
}

/* Frees the summary. */
static struct encoder encoded(struct summary *summary)
{
    struct encoder encoder = {0};
    summary_encode(summary, &encoder);
    summary_free(summary);
    return encoder;
}

static void assert_same(struct summary *summary, const struct encoder *expected)
{
    struct encoder actual = encoded(summary);
    assert_int_equal(actual.size, expected->size);
    assert_memory_equal(actual.data, expected->data, actual.size);
    encoder_fini(&actual);
}

static void batches_types_and_restarts_change_nothing(void **state)
{
    (void)state;
    static char unaligned[1 + sizeof(float) * N * DIMS];
    for (size_t i = 0; i < N * DIMS; i++)
        memcpy(unaligned + 1 + i * sizeof(float), &(float){(float)points[i]}, sizeof(float));
    const struct rows narrow = {unaligned + 1, SCALAR_F32, DIMS, N};

    for (size_t m = 0; m < COUNT(both); m++) {
        struct encoder whole = encoded(summary_of(both[m], stream, weights, N));
        assert_same(summary_of(both[m], stream, weights, 1), &whole);
        assert_same(summary_of(both[m], narrow, weights, 7), &whole);

        struct summary *summary = summary_of(both[m], rows_slice(stream, 0, 0), NULL, 1);
        for (size_t i = 0; i < N; i += 50) {
            struct encoder saved = encoded(summary);
            struct decoder decoder = {.at = saved.data, .left = saved.size};
            assert_int_equal(summary_decode(both[m], &decoder, &summary), 0);
            encoder_fini(&saved);
            feed(summary, rows_slice(stream, i, 50), weights + i, i, 50);
            if (both[m] == &kmeans_options)
                check_index(summary);
        }
        assert_same(summary, &whole);
        encoder_fini(&whole);
    }
}

static void weight_mean_and_variance_are_conserved(void **state)
{
    (void)state;
    double weight = 0, mean[DIMS] = {0}, spread = 0;
    for (size_t i = 0; i < N; i++)
        weight += weights[i];
    for (size_t i = 0; i < N * DIMS; i++)
        mean[i % DIMS] += weights[i / DIMS] * points[i] / weight;
    for (size_t i = 0; i < N; i++)
        spread += weights[i] * plain_dist_sq(points + i * DIMS, mean, DIMS);

    for (size_t m = 0; m < COUNT(both); m++) {
        struct summary *summary = summary_of(both[m], rows_slice(stream, 0, 1000), weights, N);
        assert_int_equal(summary_configure(summary, &(struct summary_options){.capacity = 200}), 0);
        feed(summary, rows_slice(stream, 1000, N - 1000), weights + 1000, 1000, N);
        struct model *model = solved(summary, 1, NULL);
        assert_true(model->weights[0] == weight);
        assert_true(plain_dist_sq(model->centers, mean, DIMS) < 1e-20);
        assert_close(model->cost, spread, 1e-12);
        model_free(model);
        summary_free(summary);
    }
}

static void it_is_lossless_up_to_capacity_distinct_points(void **state)
{
    (void)state;
    const double values[] = {0, -0.0, 1, 2, 3, 2, 1, 0, 4};
    const struct summary_options options = {.dims = 1, .capacity = 4};
    struct summary *summary = summary_of(&options, rows_of(values, 1, 8), NULL, 8);
    assert_true(summary_stats(summary).lossless);
    assert_memory_equal(summary->facilities.weights, ((double[]){3, 2, 2, 1}), 4 * sizeof(double));
    feed(summary, rows_of(values + 8, 1, 1), NULL, 8, 1);
    assert_false(summary_stats(summary).lossless);
    summary_free(summary);
}

/* The cost of 8 blobs, scaled, with `shifted` of them moved by 1.7e12; in the original units. */
static double cost_of_blobs(double scale, size_t shifted)
{
    double *values = blobs(3, N, DIMS, 8);
    for (size_t i = 0; i < N * DIMS; i++)
        values[i] = values[i] * scale + (i / DIMS % 8 < shifted ? 1.7e12 : 0);
    struct summary *summary = summary_of(&kmeans_options, rows_of(values, DIMS, N), NULL, N);
    struct model *model = solved(summary, 8, NULL);
    const double cost = model->cost / scale / scale;
    model_free(model);
    summary_free(summary);
    free(values);
    return cost;
}

static void units_and_offsets_do_not_matter(void **state)
{
    (void)state;
    const double expected = N * DIMS / 12.0;
    assert_close(cost_of_blobs(1e-9, 0), expected, 0.05);
    assert_close(cost_of_blobs(1e9, 0), expected, 0.05);
    for (size_t shifted = 0; shifted <= 8; shifted += 2)
        assert_close(cost_of_blobs(1, shifted), expected, 0.05);
}

static void extreme_magnitudes_give_finite_answers(void **state)
{
    (void)state;
    static double values[N * DIMS], heavy[N];
    const double exponents[][2] = {{-300, -300}, {100, 100}, {-300, 100}};
    for (size_t trial = 0; trial < 18; trial++) {
        const double *v = exponents[trial % 3], *w = exponents[trial / 3 % 3];
        for (size_t i = 0; i < N * DIMS; i++) {
            values[i] = (2 * random_uniform(1, i) - 1) *
                        pow(10, v[0] + (v[1] - v[0]) * random_uniform(2, i / DIMS));
            heavy[i / DIMS] = pow(10, w[0] + (w[1] - w[0]) * random_uniform(3, i));
        }
        struct summary *summary = summary_of(both[trial / 9], rows_of(values, DIMS, N), heavy, N);
        struct model *model = solved(summary, 5, NULL);
        struct assignment out = assignment_new(N);
        assert_int_equal(model_assign(model, rows_of(values, DIMS, N), &out), 0);
        for (size_t i = 0; i < N; i++)
            assert_true(isfinite(out.scores[i]) && isfinite(model->cost));
        assignment_free(out);
        model_free(model);
        summary_free(summary);
    }
}

static void damaged_bytes_are_refused_or_harmless(void **state)
{
    (void)state;
    for (size_t m = 0; m < COUNT(both); m++) {
        struct encoder good = encoded(summary_of(both[m], stream, weights, N));
        for (size_t at = 0; at < good.size; at += 13) {
            struct summary *summary = NULL;
            struct decoder cut = {.at = good.data, .left = at};
            assert_int_equal(summary_decode(both[m], &cut, &summary), -EBADMSG);

            const uint8_t damage = (uint8_t)random_bits(5, at);
            struct decoder garbled = {.at = good.data, .left = good.size};
            good.data[at] ^= damage;
            if (summary_decode(both[m], &garbled, &summary) == 0)
                feed(summary, rows_slice(stream, 0, 100), NULL, N, N);
            good.data[at] ^= damage;
            summary_free(summary);
        }
        encoder_fini(&good);
    }
}

static void facility_labels_follow_meyerson_and_can_be_recalled(void **state)
{
    (void)state;
    struct summary *summary = summary_of(&facility_options, rows_slice(stream, 0, 0), NULL, 1);
    const struct summary_batch batch = {.rows = stream, .weights = weights};
    struct assignment given = assignment_new(N), recalled = assignment_new(N);
    assert_int_equal(summary_add(summary, &batch, &given), 0);
    assert_int_equal(summary_recall(summary, &batch, &recalled), 0);
    assert_memory_equal(given.labels, recalled.labels, N * sizeof(int64_t));
    assert_memory_equal(given.distances, recalled.distances, N * sizeof(double));
    assert_int_equal(given.labels[0], -1); /* it has no weight, and nothing is open */

    double sites[96 * DIMS] = {0}, cost = 0;
    size_t k = 0;
    for (size_t i = 1; i < N; i++) {
        const double *point = points + i * DIMS;
        size_t label = plain_nearest(point, sites, DIMS, k);
        double price = weights[i] * sqrt(plain_dist_sq(point, sites + label * DIMS, DIMS));
        if (k == 0 || (k < 96 && price / 40 > random_uniform(7, i))) {
            label = k++;
            price = 40;
            memcpy(sites + label * DIMS, point, sizeof(double) * DIMS);
        }
        cost += price;
        assert_int_equal(given.labels[i], label);
    }
    struct model *model;
    assert_int_equal(summary_model(summary, &model), 0);
    assert_memory_equal(model->centers, sites, sizeof sites);
    assert_close(model->cost, cost, 1e-12);
    model_free(model);
    assignment_free(given);
    assignment_free(recalled);
    summary_free(summary);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_types_and_restarts_change_nothing),
        cmocka_unit_test(weight_mean_and_variance_are_conserved),
        cmocka_unit_test(it_is_lossless_up_to_capacity_distinct_points),
        cmocka_unit_test(units_and_offsets_do_not_matter),
        cmocka_unit_test(extreme_magnitudes_give_finite_answers),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(facility_labels_follow_meyerson_and_can_be_recalled),
    };
    const char *targets[] = {"baseline", "avx2", "avx512", "neon"};
    int failures = 0;
    for (size_t i = 0; i < COUNT(targets); i++)
        if (kernels_select(targets[i]))
            failures += cmocka_run_group_tests_name(targets[i], tests, make_stream, NULL);
    return failures;
}
