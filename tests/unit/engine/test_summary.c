/* What every kind of summary promises. */
#include "summaries.h"

#include "engine/summary/online.h"

enum {
    N = 1500,
    DIMS = 3,
    CAPACITY = 48
};

static const double divisors[DIMS] = {1, 0.3, 70};
static const double sites[] = {5, 5, 5, 20, 20, 20, 30, 40, 30, 50, 50, 50},
                    costs[] = {9, 90, 15, 400};

#define KIND(...)                                                          \
    {                                                                      \
        .dims = DIMS, .capacity = CAPACITY, .seed = 7, .k = 4, __VA_ARGS__ \
    }
static const struct summary_options kinds[] = {
    KIND(.method = SUMMARY_KMEANS),
    KIND(.objective = OBJECTIVE_MEDIAN, .half_life = 250),
    KIND(.objective = OBJECTIVE_CENTER, .scaling = SCALING_STANDARD, .half_life = 250),
    KIND(.scaling = SCALING_STANDARD, .half_life = 250),
    KIND(.method = SUMMARY_PHASED, .gamma = 1.5),
    KIND(.method = SUMMARY_CORESET, .scaling = SCALING_GIVEN, .divisors = divisors),
    KIND(.method = SUMMARY_FACILITY, .facility_cost = 40),
    KIND(.method = SUMMARY_FACILITY, .n_sites = 4, .sites = sites, .site_costs = costs,
         .scaling = SCALING_GIVEN, .divisors = divisors),
};
#define FOR_EACH_KIND \
    for (const struct summary_options *kind = kinds; kind < kinds + COUNT(kinds); kind++)

/* A drifting stream, so that groups split and facilities are consolidated. Some weights are 0, and
 * times are out of order. */
static double points[N * DIMS], weights[N], times[N];
static const struct summary_batch stream = {
    .rows = {points, SCALAR_F64, DIMS, N}, .weights = weights, .times = times};

static void make_stream(void)
{
    for (size_t i = 0; i < N * DIMS; i++) {
        const size_t row = i / DIMS;
        points[i] = (float)(20 * random_uniform(1, i) + (double)i / 100);
        weights[row] = (double)(row % 4);
        times[row] = 1.7e9 + (double)row + 30 * random_uniform(2, row);
    }
}

/* Every facility is in exactly one group, and groups are in order and within their limit. */
static void check_index(const struct summary *summary)
{
    if (summary->verbatim || summary->method->add != online_add)
        return;
    const struct index *index = &((const struct online *)summary)->index;
    bool seen[CAPACITY] = {0};
    size_t total = 0;
    for (size_t g = 0; g < index->pivots.n; g++) {
        const struct group *group = &index->groups[g];
        assert_in_range(group->anchors.n, 1, index_group_limit(CAPACITY));
        for (size_t i = 0; i < group->anchors.n; i++, total++) {
            assert_true(group->members[i] < summary->facilities.n && !seen[group->members[i]]);
            assert_true(i == 0 || group->members[i - 1] < group->members[i]);
            seen[group->members[i]] = true;
        }
    }
    assert_int_equal(total, summary->facilities.n);
}

static void assert_same(struct summary *summary, const struct encoder *expected)
{
    struct encoder actual = encoded(summary);
    assert_int_equal(actual.size, expected->size);
    assert_memory_equal(actual.data, expected->data, actual.size);
    encoder_fini(&actual);
}

static void check_determinism(const struct summary_options *options,
                              const struct summary_batch *narrow)
{
    struct encoder whole = encoded(summary_of_batch(options, &stream));
    struct summary *summary = summary_empty(options);
    feed_part(summary, narrow, 0, N, 7);
    assert_same(summary, &whole);

    summary = summary_empty(options);
    for (size_t i = 0; i < N; i++) {
        if (i % 37 == 0)
            restart(&summary, options);
        struct summary_batch one = batch_slice(&stream, i, 1);
        one.times = NULL;
        one.time = times[i];
        assert_int_equal(summary_add(summary, &one, NULL), 0);
        assert_true(summary_stats(summary).facilities <= CAPACITY);
        check_index(summary);
    }
    assert_same(summary, &whole);
    encoder_fini(&whole);
}

static void batches_types_and_restarts_change_nothing(void **state)
{
    (void)state;
    static char unaligned[1 + sizeof(float) * N * DIMS];
    for (size_t i = 0; i < N * DIMS; i++)
        memcpy(unaligned + 1 + i * sizeof(float), &(float){(float)points[i]}, sizeof(float));
    struct summary_batch narrow = stream;
    narrow.rows = (struct rows){unaligned + 1, SCALAR_F32, DIMS, N};

    FOR_EACH_KIND
    {
        struct summary_options hasty = *kind;
        hasty.half_life /= 25;
        check_determinism(kind, &narrow);
        if (hasty.half_life > 0)
            check_determinism(&hasty, &narrow);
    }
}

static void weight_mean_and_variance_are_conserved(void **state)
{
    (void)state;
    FOR_EACH_KIND
    {
        struct summary *summary = summary_empty(kind);
        struct summary_options larger = *kind;
        larger.capacity = 200;
        feed_part(summary, &stream, 0, 1000, N);
        assert_int_equal(summary_configure(summary, &larger), 0);
        feed_part(summary, &stream, 1000, N - 1000, N);
        assert_conserves(summary, &stream, kind->half_life);
        summary_free(summary);
    }
}

static void it_is_lossless_up_to_capacity_distinct_points(void **state)
{
    (void)state;
    const double values[] = {0, -0.0, 1, 2, 3, 2, 1, 0, 4};
    FOR_EACH_KIND
    {
        if (kind->method == SUMMARY_FACILITY)
            continue;
        struct summary_options options = *kind;
        options.dims = 1;
        options.capacity = 4;
        struct summary *summary = summary_of(&options, rows_of(values, 1, 8), NULL, 8);
        assert_true(summary_stats(summary).lossless);
        assert_memory_equal(summary->facilities.weights, ((double[]){3, 2, 2, 1}),
                            sizeof(double[4]));
        feed(summary, rows_of(values + 8, 1, 1), NULL, 8, 1);
        assert_false(summary_stats(summary).lossless);
        summary_free(summary);
    }
}

/* The cost of 8 blobs, scaled, with `shifted` of them moved by 1.7e12; in the original units. */
static double cost_of_blobs(const struct summary_options *options, double scale, size_t shifted)
{
    double *values = blobs(3, N, DIMS, 8);
    for (size_t i = 0; i < N * DIMS; i++)
        values[i] = values[i] * scale + (i / DIMS % 8 < shifted ? 1.7e12 : 0);
    const struct rows rows = rows_of(values, DIMS, N);
    struct summary *summary = summary_of(options, rows, NULL, N);
    const double cost = cost_of_summary(summary, rows, 8, OBJECTIVE_MEANS) / scale / scale;
    summary_free(summary);
    free(values);
    return cost;
}

static void units_and_offsets_do_not_matter(void **state)
{
    (void)state;
    const double expected = N * DIMS / 12.0;
    FOR_EACH_KIND
    {
        if (kind->method == SUMMARY_FACILITY)
            continue;
        struct summary_options options = *kind;
        options.scaling = SCALING_NONE;
        assert_close(cost_of_blobs(&options, 1e-9, 0), expected, 0.05);
        assert_close(cost_of_blobs(&options, 1e9, 0), expected, 0.05);
        assert_close(cost_of_blobs(&options, 1, 4), expected, 0.05);
        assert_close(cost_of_blobs(&options, 1, 8), expected, 0.05);
    }
}

static void assert_sane(const struct summary *summary)
{
    struct cloud *cloud = cloud_from(summary);
    assert_true(cloud->n > 0 && isfinite(summary_stats(summary).weight));
    assert_true(rows_are_means(rows_of(cloud->points, cloud->dims, cloud->n)));
    for (size_t i = 0; i < cloud->n; i++)
        assert_true(cloud->weights[i] > 0 && isfinite(cloud->weights[i]) &&
                    cloud->spreads[i] >= 0 && (!cloud->reaches || isfinite(cloud->reaches[i])));
    cloud_free(cloud);
}

static void extreme_magnitudes_give_finite_answers(void **state)
{
    (void)state;
    enum {
        FEW = 300
    };
    static double values[FEW * DIMS], heavy[FEW];
    const struct summary_batch batch = {rows_of(values, DIMS, FEW), heavy, .times = times};
    const double exponents[][2] = {{-300, -300}, {100, 100}, {-300, 100}};
    struct assignment out = assignment_new(FEW);
    for (size_t trial = 0; trial < 9 * COUNT(kinds); trial++) {
        const double *v = exponents[trial % 3], *w = exponents[trial / 3 % 3];
        for (size_t i = 0; i < FEW * DIMS; i++) {
            values[i] = (2 * random_uniform(1, i) - 1) *
                        pow(10, v[0] + (v[1] - v[0]) * random_uniform(2, i / DIMS));
            heavy[i / DIMS] = pow(10, w[0] + (w[1] - w[0]) * random_uniform(3, i));
        }
        struct summary *summary = summary_of_batch(&kinds[trial / 9], &batch);
        restart(&summary, &kinds[trial / 9]);
        assert_sane(summary);
        struct model *model = solved(summary, 2, NULL);
        assert_int_equal(model_assign(model, batch.rows, &out), 0);
        for (size_t i = 0; i < FEW; i++)
            assert_true(isfinite(out.scores[i]) && isfinite(model->cost));
        model_free(model);
        summary_free(summary);
    }
    assignment_free(out);
}

/* Overwrites eight bytes, and uses the summary if it is still accepted. */
static void check_damage(const struct summary_options *options, struct encoder *good, size_t at)
{
    const double odd[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e308, -1e308, 5e-324, 1e100};
    uint64_t kept, damage = random_bits(5, at);
    memcpy(&kept, good->data + at, sizeof kept);
    if (damage % 4)
        memcpy(&damage, &odd[damage / 4 % COUNT(odd)], sizeof damage);
    memcpy(good->data + at, &damage, sizeof damage);

    struct summary *summary = NULL;
    struct decoder garbled = {.at = good->data, .left = good->size};
    if (summary_decode(options, &garbled, &summary) == 0) {
        feed_part(summary, &stream, N - 30, 30, N);
        assert_sane(summary);
        restart(&summary, options);
    }
    summary_free(summary);
    memcpy(good->data + at, &kept, sizeof kept);
}

static void damaged_bytes_are_refused_or_harmless(void **state)
{
    (void)state;
    const struct summary_batch start = batch_slice(&stream, 0, 200);
    FOR_EACH_KIND
    {
        struct summary_options small = *kind;
        small.capacity = 6;
        struct encoder good = encoded(summary_of_batch(&small, &start));
        for (size_t at = 0; at + sizeof(double) <= good.size; at += 4) {
            struct summary *summary = NULL;
            struct decoder cut = {.at = good.data, .left = at};
            assert_int_equal(summary_decode(&small, &cut, &summary), -EBADMSG);
            check_damage(&small, &good, at);
        }
        encoder_fini(&good);
    }
}

static void a_full_summary_of_eight_fields_is_small(void **state)
{
    (void)state;
    double *values = blobs(1, 4000, 8, 10);
    const struct summary_options options = {.dims = 8, .capacity = 512};
    struct summary *summary = summary_of(&options, rows_of(values, 8, 4000), NULL, 4000);
    const struct summary_stats stats = summary_stats(summary);
    struct encoder saved = encoded(summary);
    assert_in_range(stats.memory_bytes, 64 << 10, 128 << 10);
    assert_close((double)stats.encoded_bytes, (double)saved.size, 0.02);
    encoder_fini(&saved);
    free(values);
}

int main(void)
{
    const struct CMUnitTest for_each_target[] = {
        cmocka_unit_test(batches_types_and_restarts_change_nothing),
        cmocka_unit_test(weight_mean_and_variance_are_conserved),
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_lossless_up_to_capacity_distinct_points),
        cmocka_unit_test(units_and_offsets_do_not_matter),
        cmocka_unit_test(extreme_magnitudes_give_finite_answers),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(a_full_summary_of_eight_fields_is_small),
    };
    make_stream();
    return run_on_every_target(for_each_target, COUNT(for_each_target)) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
