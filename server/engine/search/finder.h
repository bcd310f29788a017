/* Exact nearest-center search: the answers of a scan in double, at nearly the speed of float. */
#ifndef SHOAL_ENGINE_FINDER_H
#define SHOAL_ENGINE_FINDER_H

#include "engine/search/frame.h"
#include "engine/search/panel.h"

/* Starts zeroed. Any number of threads may search at once. */
struct finder {
    const double *centers;  /* borrowed */
    const double *divisors; /* borrowed; to measure in scaled units, set it before finder_fit */
    struct frame frame;
    struct panel panel;
    double *slacks; /* for each center, what rounding may add to a squared distance near it */
};

/* One entry for each row. */
struct matches {
    uint32_t *nearest; /* a tie goes to the lowest index */
    double *dist_sq;
    uint32_t *runner_up; /* may be NULL; second nearest, to float precision; 0 if there is none */
};

void finder_fini(struct finder *finder);

/* Starts over with k > 0 centers. Errors: ENOMEM. */
int finder_fit(struct finder *finder, const double *centers, uint32_t dims, uint32_t k);
/* The same for centers that are the last ones, perhaps at a new address, and one more. Takes
 * constant time on average. */
int finder_append(struct finder *finder, const double *centers, uint32_t dims, uint32_t k);

size_t finder_bytes(const struct finder *finder);

/* Errors: ENOMEM. */
int finder_search(const struct finder *finder, struct rows rows, const struct matches *out);

/* The squared distance from each center to the nearest other, to float precision; infinite for a
 * lone center. Errors: ENOMEM. */
int finder_gaps(const struct finder *finder, double *gaps_sq);

struct match {
    uint32_t nearest, runner_up;
    double dist_sq;
};

/* The plain scan in double, of one row against n > 0 points. Ignores `picks`. */
struct match finder_scan(struct rows row, const struct selection *points);

#endif
