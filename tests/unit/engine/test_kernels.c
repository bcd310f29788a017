/* The kernels and the exact search, on every instruction set that this processor has. */
#include "solving.h"

#include "engine/search/finder.h"

static const uint32_t widths[] = {1, 2, 3, 4, 7, 8, 9, 17, 45};
static const uint32_t sizes[] = {1, 2, 5, 16, 17, 33, 256, 257, 530};

static void the_first_bad_row_is_found_wherever_it_is(void **state)
{
    (void)state;
    const double bad[] = {NAN, INFINITY, -INFINITY, -1.1e100};
    for (size_t at = 0; at < 300; at++) {
        double wide[300] = {1e100, -1e100};
        float narrow[300] = {3e38F};
        wide[at] = bad[at % 4];
        narrow[at] = (float)bad[at % 3];
        assert_int_equal(rows_count_valid(rows_of(wide, 3, 100)), at / 3);
        assert_int_equal(rows_count_valid((struct rows){narrow, SCALAR_F32, 3, 100}), at / 3);
        assert_int_equal(rows_count_valid(rows_of(wide, 1, at)), at);
    }
}

static void check_search(const double *centers, uint32_t k, const double *points, uint32_t dims)
{
    uint32_t nearest[37];
    double dist_sq[37];
    struct finder finder = {0};
    assert_int_equal(finder_fit(&finder, centers, dims, k), 0);
    const struct matches matches = {nearest, dist_sq, NULL};
    assert_int_equal(finder_search(&finder, rows_of(points, dims, 37), &matches), 0);
    for (size_t i = 0; i < 37; i++) {
        const double *point = points + i * dims;
        assert_int_equal(nearest[i], plain_nearest(point, centers, dims, k));
        assert_close(dist_sq[i], plain_dist_sq(point, centers + nearest[i] * dims, dims), 1e-14);
    }
    finder_fini(&finder);
}

/* Searches small whole numbers, which tie often, moved by `jitter` and in two regimes. */
static void check_lattices(double jitter, double scale, double offset)
{
    static double values[(530 + 37) * 45];
    for (size_t shape = 0; shape < COUNT(widths) * COUNT(sizes); shape++) {
        const uint32_t dims = widths[shape % COUNT(widths)], k = sizes[shape / COUNT(widths)];
        for (size_t i = 0; i < (k + 37) * dims; i++)
            values[i] = (i / dims % 3 ? 0 : offset) + scale * ((double)(random_bits(shape, i) % 5) +
                                                               jitter * random_uniform(~shape, i));
        check_search(values, k, values + k * dims, dims);
    }
}

static void a_tie_goes_to_the_lowest_index(void **state)
{
    (void)state;
    check_lattices(0, 1, 0);
}

static void search_is_exact_on_near_ties_at_any_scale_and_offset(void **state)
{
    (void)state;
    check_lattices(1e-7, 1, 0);
    check_lattices(1, 1e-90, 0);
    check_lattices(1, 1, 1e6);
    check_lattices(1, 1, 1.7e12);
}

static void the_float_kernel_ranks_the_best_two(void **state)
{
    (void)state;
    for (size_t s = 1; s < COUNT(sizes); s++) {
        const uint32_t k = sizes[s];
        struct panel panel = {.dims = 1};
        for (uint32_t c = 0; c < k; c++)
            assert_int_equal(panel_append(&panel, &(float){(float)c}), 0);
        for (uint32_t c = 0; c + 1 < k; c++) {
            uint32_t nearest, runner_up;
            float point = (float)c + 0.75F, dist_sq;
            panel_probe(&panel, &(struct probe){&point, NULL, 1, &nearest, &runner_up, &dist_sq});
            assert_true(nearest == c + 1 && runner_up == c && dist_sq == 0.5625F);
        }
        panel_fini(&panel);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_bad_row_is_found_wherever_it_is),
        cmocka_unit_test(a_tie_goes_to_the_lowest_index),
        cmocka_unit_test(search_is_exact_on_near_ties_at_any_scale_and_offset),
        cmocka_unit_test(the_float_kernel_ranks_the_best_two),
    };
    return run_on_every_target(tests, COUNT(tests));
}
