/* Seeded data, and oracles written as plain loops in double. */
#ifndef SHOAL_TESTS_ENGINE_SUPPORT_H
#define SHOAL_TESTS_ENGINE_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "engine/base/random.h"
#include "engine/solve/solve.h"
#include "engine/summary/summary.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define assert_close(actual, expected, tolerance) \
    assert_true(fabs((actual) - (expected)) <= (tolerance)*fabs((double)(expected)))

/* Points that floats hold exactly, within 1 of `k` centers spread over 100. Point i belongs to
 * center i % k. The caller frees them. */
double *blobs(uint64_t seed, size_t n, uint32_t dims, uint32_t k);

double plain_dist_sq(const double *a, const double *b, uint32_t dims);
/* A tie goes to the lowest index. */
size_t plain_nearest(const double *point, const double *centers, uint32_t dims, size_t k);

/* Adds rows numbered from `first_row`, in batches of `batch_size`. */
void feed(struct summary *summary, struct rows rows, const double *weights, uint64_t first_row,
          size_t batch_size);
struct summary *summary_of(const struct summary_options *options, struct rows rows,
                           const double *weights, size_t batch_size);
struct model *solved(const struct summary *summary, uint32_t k, const struct model *previous);

struct assignment assignment_new(size_t n);
void assignment_free(struct assignment assignment);

#endif
