#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "client/cli/output/digits.h"

static void assert_prints_as_printf(double number)
{
    char text[DIGITS_BYTES + 1];
    char expected[DIGITS_BYTES];
    *digits_of_real(text, number, '.') = '\0';
    snprintf(expected, sizeof expected, "%.9g", number);
    assert_string_equal(text, expected);
}

static void reals_print_as_with_printf(void **state)
{
    (void)state;
    const double edges[] = {0,           1,   10,   0.5,   1e-4, 9.9e-5, 0.9999999999,
                            99999999.99, 1e8, -2.5, 1e300, NAN};
    for (size_t i = 0; i < sizeof edges / sizeof *edges; i++)
        assert_prints_as_printf(edges[i]);
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < 20000; i++)
        assert_prints_as_printf(pow(10, 16 * erand48(seed) - 6));
}

static void integers_print_in_full(void **state)
{
    (void)state;
    const int64_t numbers[] = {0, -1, 7, 1000, INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        char text[DIGITS_BYTES + 1];
        char expected[DIGITS_BYTES];
        *digits_of_integer(text, numbers[i]) = '\0';
        snprintf(expected, sizeof expected, "%" PRId64, numbers[i]);
        assert_string_equal(text, expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reals_print_as_with_printf),
        cmocka_unit_test(integers_print_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
