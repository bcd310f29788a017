/* For code that the fuzzers share with the tests, and for threads that cmocka does not know. */
#ifndef SHOAL_TESTS_REQUIRE_H
#define SHOAL_TESTS_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

_Noreturn static inline void abort_at(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, what);
    abort();
}

#define require(condition) ((condition) ? (void)0 : abort_at(__FILE__, __LINE__, #condition))

#endif
