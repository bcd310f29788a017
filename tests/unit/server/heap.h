/* Allocations that can be made to fail. */
#ifndef SHOAL_TESTS_HEAP_H
#define SHOAL_TESTS_HEAP_H

#include "countdown.h"

extern struct countdown heap_failure;        /* of shoal's and msgpack-c's */
extern struct countdown sqlite_heap_failure; /* of SQLite's */

#endif
