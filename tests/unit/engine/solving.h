/* For the tests of the solver. */
#ifndef SHOAL_TESTS_ENGINE_SOLVING_H
#define SHOAL_TESTS_ENGINE_SOLVING_H

#include "support.h"

static const enum objective objectives[] = {OBJECTIVE_MEANS, OBJECTIVE_MEDIAN, OBJECTIVE_CENTER};

/* Each point is a group of its own, of weight 1. */
struct cloud *cloud_of(const double *points, uint32_t dims, size_t n);
struct model *solved_cloud(const struct cloud *cloud, struct solve_options options);

/* Of unit weights, by a plain loop. */
double plain_cost(enum objective objective, struct rows points, const double *centers, size_t k);

double random_normal(uint64_t seed, uint64_t key);

/* Runs the tests on each instruction set that this processor has. Returns how many failed. */
int run_on_every_target(const struct CMUnitTest *tests, size_t n);

#endif
