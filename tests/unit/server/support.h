#ifndef SHOAL_TESTS_SERVER_SUPPORT_H
#define SHOAL_TESTS_SERVER_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "require.h"

/* How often to repeat a random trial: SHOAL_ROUNDS, if that is set. */
static inline long rounds_or(long usual)
{
    const char *rounds = getenv("SHOAL_ROUNDS");
    return rounds ? strtol(rounds, NULL, 10) : usual;
}

#endif
