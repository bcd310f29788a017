/* What a model answers, on every instruction set that this processor has. */
#include "solving.h"

#include <float.h>

#include "engine/base/array.h"

enum {
    ROWS = 75
};

static struct model *model_of(const double *centers, uint32_t dims, uint32_t k,
                              const double *divisors)
{
    struct model *model = model_new_scaled(dims, k, divisors);
    memcpy(model->centers, centers, sizeof(double) * k * dims);
    for (uint32_t c = 0; c < k; c++) {
        model->ids[c] = 3 * (int64_t)c;
        model->weights[c] = 1;
        model->radii[c] = 1 + c;
    }
    model->next_id = 3 * (int64_t)k;
    assert_int_equal(model_seal(model), 0);
    return model;
}

static double scaled_distance(const struct model *model, struct rows rows, size_t row, size_t c)
{
    double sum = 0;
    for (uint32_t dim = 0; dim < rows.dims; dim++) {
        double diff = rows_at(rows, row, dim) - model->centers[c * rows.dims + dim];
        diff /= model->divisors ? model->divisors[dim] : 1;
        sum += diff * diff;
    }
    return sqrt(sum);
}

static void check_assign(const struct model *model, struct rows rows)
{
    const struct assignment out = assignment_new(rows.n);
    assert_int_equal(model_assign(model, rows, &out), 0);
    for (size_t row = 0; row < rows.n; row++) {
        size_t best = 0;
        double least = INFINITY;
        for (size_t c = 0; c < model->k; c++) {
            const double distance = scaled_distance(model, rows, row, c);
            best = distance < least ? c : best;
            least = fmin(least, distance);
        }
        assert_int_equal(out.labels[row], 3 * best);
        assert_close(out.distances[row], least, 1e-14);
        assert_close(out.scores[row], least / model->radii[best], 1e-14);
    }
    assignment_free(out);
}

/* Small whole numbers, which tie often, in two regimes. Centers are moved by `jitter`. The rows are
 * unaligned floats that end where their allocation does. */
static void check_lattices(double jitter, double scale, double offset, bool scaled)
{
    static const uint32_t widths[] = {1, 3, 8, 16, 19, 70}, sizes[] = {1, 2, 9, 13, 42};
    static double values[(42 + ROWS) * 70], divisors[70];
    for (size_t shape = 0; shape < COUNT(widths) * COUNT(sizes); shape++) {
        const size_t dims = widths[shape % COUNT(widths)], k = sizes[shape / COUNT(widths)];
        char *bytes = malloc(1 + ROWS * dims * sizeof(float));
        for (size_t i = 0; i < (k + ROWS) * dims; i++) {
            divisors[i % dims] = 1 << i % dims % 3;
            values[i] = (i / dims % 3 ? 0 : offset) + scale * (double)(random_bits(shape, i) % 5);
            if (i < k * dims)
                values[i] += scale * jitter * random_uniform(~shape, i);
            else
                memcpy(bytes + 1 + (i - k * dims) * sizeof(float), &(float){(float)values[i]},
                       sizeof(float));
        }
        struct model *model = model_of(values, dims, k, scaled ? divisors : NULL);
        check_assign(model, (struct rows){bytes + 1, SCALAR_F32, dims, ROWS});
        check_assign(model, rows_of(values + k * dims, dims, 11));
        model_free(model);
        free(bytes);
    }
}

static void assignment_is_exact_on_ties_and_near_ties(void **state)
{
    (void)state;
    check_lattices(0, 1, 0, false);
    check_lattices(0, 1, 0, true);
    check_lattices(1e-7, 1, 0, false);
    check_lattices(1e-4, 1, 300, true);
}

static void assignment_is_exact_at_any_scale_and_offset(void **state)
{
    (void)state;
    check_lattices(1, 0x1p-140, 0, false);
    check_lattices(1, 0x1p120, 0, false);
    check_lattices(1, 1, 1e6, true);
}

static void a_row_that_overflows_floats_is_still_assigned(void **state)
{
    (void)state;
    double *centers = blobs(1, 40, 2, 40);
    float rows[2 * ROWS];
    for (size_t i = 0; i < COUNT(rows); i++)
        rows[i] = i % 3 ? (float)i : -FLT_MAX;
    for (size_t i = 0; i < 80; i++)
        centers[i] *= 1e-3;
    struct model *model = model_of(centers, 2, 40, NULL);
    check_assign(model, (struct rows){rows, SCALAR_F32, 2, ROWS});
    model_free(model);
    free(centers);
}

static void divisors_keep_a_tie_at_a_large_offset(void **state)
{
    (void)state;
    struct model *model = model_of((double[]){1.7e12 + 10, 1.7e12}, 1, 2, (double[]){0.3});
    int64_t labels[2];
    double distances[2];
    assert_int_equal(model_rank(model, rows_of((double[]){1.7e12 + 5}, 1, 1), 2, labels, distances),
                     0);
    assert_true(labels[0] == 0 && labels[1] == 3);
    assert_true(distances[0] == 5 / 0.3 && distances[1] == 5 / 0.3);
    model_free(model);
}

static void ranks_are_in_order_and_start_with_the_assignment(void **state)
{
    (void)state;
    double *points = blobs(2, 20 + ROWS, 11, 7), distances[ROWS * 20];
    int64_t labels[ROWS * 20];
    const struct rows rows = rows_of(points + (size_t)20 * 11, 11, ROWS);
    const struct assignment out = assignment_new(ROWS);
    for (uint32_t k = 5; k <= 20; k += 15) {
        struct model *model = model_of(points, 11, k, NULL);
        const uint32_t top = k - 2;
        assert_int_equal(model_rank(model, rows, top, labels, distances), 0);
        assert_int_equal(model_assign(model, rows, &out), 0);
        for (size_t i = 0; i < (size_t)ROWS * top; i++) {
            const double distance = scaled_distance(model, rows, i / top, (size_t)labels[i] / 3);
            size_t n_nearer = 0;
            for (size_t c = 0; c < k; c++)
                n_nearer += scaled_distance(model, rows, i / top, c) < distance;
            assert_int_equal(n_nearer, i % top);
            assert_close(distances[i], distance, 1e-14);
            assert_true(i % top || distances[i] == out.distances[i / top]);
        }
        model_free(model);
    }
    assignment_free(out);
    free(points);
}

static void shares_are_of_the_scaled_distance(void **state)
{
    (void)state;
    struct model *model = model_of((double[]){0, 0, 100, 1}, 2, 2, (double[]){10, 1});
    double shares[6];
    model_explain(model, rows_of((double[]){130, 5, 0, 0, 0, 1e-200}, 2, 3), (int64_t[]){3, 0, 0},
                  shares);
    const double expected[] = {0.36, 0.64, 0, 0, 0, 1};
    for (size_t i = 0; i < COUNT(shares); i++)
        assert_close(shares[i], expected[i], 1e-15);
    model_free(model);
}

static void examples_are_the_members_nearest_their_center(void **state)
{
    (void)state;
    struct model *model = model_of((double[]){0, 10, 100}, 1, 3, NULL);
    const struct cloud cloud = {1, 5, .examples = (double[]){3, 12, -1, 2, 4}};
    uint32_t counts[3], picks[6];
    assert_int_equal(model_examples(model, &cloud, 2, counts, picks), 0);
    assert_memory_equal(counts, ((uint32_t[]){2, 1, 0}), sizeof counts);
    assert_memory_equal(picks, ((uint32_t[]){2, 3, 1}), 3 * sizeof *picks);
    model_free(model);
}

static void renumbering_inherits_ids_only_in_the_same_dims(void **state)
{
    (void)state;
    struct model *old = model_of((double[]){0, 10}, 1, 2, NULL), *copy;
    struct model *same = model_of((double[]){50, 9, 1}, 1, 3, NULL);
    struct model *wider = model_of((double[]){0, 10}, 2, 1, NULL);
    assert_int_equal(model_renumber(same, old, &copy), 0);
    assert_memory_equal(copy->ids, ((int64_t[]){0, 3, 6}), 3 * sizeof(int64_t));
    assert_memory_equal(copy->centers, ((double[]){1, 9, 50}), 3 * sizeof(double));
    model_free(copy);
    assert_int_equal(model_renumber(wider, old, &copy), 0);
    assert_true(copy->ids[0] == 6 && copy->next_id == 7);
    model_free(copy);
    model_free(old);
    model_free(same);
    model_free(wider);
}

static void without_radii_any_departure_scores_a_million(void **state)
{
    (void)state;
    struct model *model = model_of((double[]){7}, 1, 1, NULL);
    model->radii[0] = 0;
    assert_int_equal(model_seal(model), 0);
    const struct assignment out = assignment_new(2);
    assert_int_equal(model_assign(model, rows_of((double[]){7, 7.5}, 1, 2), &out), 0);
    assert_true(out.scores[0] == 0 && out.scores[1] == 1e6);
    assignment_free(out);
    model_free(model);
}

static void check_answers_are_finite(const struct model *model)
{
    const struct rows rows = rows_of((double[]){1e100, -3, 0, 0}, 2, 2);
    const struct assignment out = assignment_new(2);
    double shares[4];
    assert_int_equal(model_assign(model, rows, &out), 0);
    model_explain(model, rows, out.labels, shares);
    assert_true(isfinite(model->cost) && isfinite(array_sum(shares, 4)));
    for (size_t i = 0; i < 2; i++)
        assert_true(isfinite(out.distances[i]) && isfinite(out.scores[i]));
    assignment_free(out);
}

static void damaged_bytes_are_refused_or_harmless(void **state)
{
    (void)state;
    const double damage[] = {NAN, INFINITY, -1, 0, DBL_MAX, DBL_TRUE_MIN, 1e-300};
    struct model *model = model_of((double[]){0, 0, 100, 1}, 2, 2, (double[]){10, 1});
    model->n_curve = 2;
    for (size_t at = 0, size = 8; at + 8 <= size; at += 4) {
        for (size_t i = 0; i < COUNT(damage); i++) {
            struct encoder bytes = {0};
            struct model *decoded = NULL;
            model_encode(model, &bytes);
            size = bytes.size;
            memcpy(bytes.data + at, &damage[i], 8);
            int error = model_decode(&(struct decoder){.at = bytes.data, .left = size}, &decoded);
            assert_true(error == 0 || error == -EBADMSG);
            if (!error && decoded->dims == 2 && decoded->k > 0)
                check_answers_are_finite(decoded);
            model_free(decoded);
            encoder_fini(&bytes);
        }
    }
    model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assignment_is_exact_on_ties_and_near_ties),
        cmocka_unit_test(assignment_is_exact_at_any_scale_and_offset),
        cmocka_unit_test(a_row_that_overflows_floats_is_still_assigned),
        cmocka_unit_test(divisors_keep_a_tie_at_a_large_offset),
        cmocka_unit_test(ranks_are_in_order_and_start_with_the_assignment),
        cmocka_unit_test(shares_are_of_the_scaled_distance),
        cmocka_unit_test(examples_are_the_members_nearest_their_center),
        cmocka_unit_test(renumbering_inherits_ids_only_in_the_same_dims),
        cmocka_unit_test(without_radii_any_departure_scores_a_million),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
    };
    return run_on_every_target(tests, COUNT(tests));
}
