/* Candidate sites with their own opening costs, and Meyerson's (2001) rule for opening them.
 *
 * Sites fall into classes whose costs are within a factor of two, cheapest first. Let d[0] be a
 * point's distance to the nearest open facility, and d[j] the smaller of d[j - 1] and its distance
 * to the nearest site of class j. That site is drawn with probability w (d[j - 1] - d[j]) / cost.
 *
 * Our departures: classes are measured from the cheapest cost, so its unit does not matter; the
 * probability uses the true cost; and of the sites drawn only the nearest opens, since the others
 * would serve nobody yet. */
#ifndef SHOAL_ENGINE_SITES_H
#define SHOAL_ENGINE_SITES_H

#include "engine/summary/facilities.h"
#include "engine/summary/summary.h"

/* Starts zeroed. */
struct sites {
    uint32_t n, n_classes;
    double *points, *costs; /* by rising cost */
    uint32_t *starts;       /* of each class, and then n */
};

/* Call sites_fini even after a failure. Errors: ENOMEM. */
int sites_init(struct sites *sites, const struct summary_options *options);
void sites_fini(struct sites *sites);

/* The site that opens for a row at `distance` from the nearest open facility, or n for none. */
uint32_t sites_draw(const struct sites *sites, const struct facilities *facilities,
                    const struct arrival *arrival, double distance, uint64_t seed);

#endif
