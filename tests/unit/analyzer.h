/* Put before every unit test by `make lint`. A failed cmocka assertion leaves by longjmp; unless
 * the static analyser knows, it follows paths that no test can take. */
#ifndef SHOAL_TESTS_ANALYZER_H
#define SHOAL_TESTS_ANALYZER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

void _fail(const char *file, int line) __attribute__((noreturn)); /* NOLINT(*-redundant-*) */

#define _assert_true(result, expression, file, line) ((result) ? (void)0 : _fail(file, line))
#define _assert_int_equal(a, b, file, line) ((a) == (b) ? (void)0 : _fail(file, line))

#endif
