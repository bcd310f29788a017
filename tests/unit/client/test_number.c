#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

#include "client/cli/input/number.h"

static const struct number_style point = {'.', true};
static const struct number_style comma = {',', true};

static uint64_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 29;
}

static void assert_reads(const char *text, struct number_style style, double expected)
{
    double value = NAN;
    if (!number_parse(text_of(text), style, &value) || value != expected ||
        signbit(value) != signbit(expected))
        fail_msg("%s was read as %a, not %a", text, value, expected);
}

static void assert_rounds_as_strtod(const char *text)
{
    assert_reads(text, point, strtod(text, NULL));
}

static void hard_cases_round_as_strtod(void **state)
{
    (void)state;
    const char *const cases[] = {
        "0",
        "-0.0",
        "0e999",
        "9007199254740993",
        "9007199254740993.001",
        "9007199254740995",
        "4503599627370496.5",
        "4503599627370497.5",
        "9999999999999999999",
        "18446744073709551616",
        "18446744073709551617",
        "1e23",
        "1e-27",
        "1e400",
        "4.9e-324",
        "2.2250738585072011e-308",
        "1700000000000.001",
        "0.000000000000000000000000000001",
        "1.00000000000000011102230246251565404236316680908203126",
        "1e99999999999",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_rounds_as_strtod(cases[i]);
}

static void random_numbers_of_every_length_round_as_strtod(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        char text[80];
        double value = ldexp((double)(int64_t)next_random(&seed), i % 200 - 170);
        snprintf(text, sizeof text, i % 3 ? "%.*g" : "%.*f", 1 + i % 23, value);
        assert_rounds_as_strtod(text);
    }
}

static void numbers_next_to_a_tie_round_as_strtod(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        char text[80];
        double below = ldexp((double)(next_random(&seed) >> 11), i % 100 - 80);
        long double tie = ((long double)below + nextafter(below, INFINITY)) / 2;
        snprintf(text, sizeof text, "%.18Le", tie);
        assert_rounds_as_strtod(text);
    }
}

static void numbers_are_read_as_people_write_them(void **state)
{
    (void)state;
    assert_reads("1,234,567.5", point, 1234567.5);
    assert_reads("-4.232,50", comma, -4232.5);
    assert_reads("1\u00a0234,5", comma, 1234.5);
    assert_reads("1'234.5", point, 1234.5);
    assert_reads(",8", comma, 0.8);
    assert_reads("+1,5E3", comma, 1500);
    assert_reads("\u22122.5", point, -2.5);
    assert_reads("(1,200.5)", point, -1200.5);
    assert_reads("2.5-", point, -2.5);
}

static void what_only_resembles_a_number_is_refused(void **state)
{
    (void)state;
    const char *const cases[] = {"",     "-",   ".",     "1e",       "0x10", "inf",        "nan",
                                 "1,23", "1 2", "0,123", "1234,567", "--1",  "31.01.2024", "(-1)"};
    double value;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (number_parse(text_of(cases[i]), point, &value))
            fail_msg("%s was read as %g", cases[i], value);
    assert_false(number_parse(text_of("1,234"), (struct number_style){'.', false}, &value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hard_cases_round_as_strtod),
        cmocka_unit_test(random_numbers_of_every_length_round_as_strtod),
        cmocka_unit_test(numbers_next_to_a_tie_round_as_strtod),
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(what_only_resembles_a_number_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
