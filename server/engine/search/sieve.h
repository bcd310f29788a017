/* A shortcut for the finder on batches of float rows: the same answers, sooner. */
#ifndef SHOAL_ENGINE_SIEVE_H
#define SHOAL_ENGINE_SIEVE_H

#include "engine/search/finder.h"

#define SIEVE_MAX_ROWS ((size_t)4 * KERNEL_BAND)

/* Starts zeroed. Any number of threads may search at once. */
struct sieve {
    float *values; /* what the mesh points into; NULL if floats cannot hold these centers */
    struct mesh mesh;
};

void sieve_fini(struct sieve *sieve);

/* Takes the centers of a fitted finder. The sieve is surest of rows near the `middle` one.
 * Errors: ENOMEM. */
int sieve_fit(struct sieve *sieve, const struct finder *finder, size_t middle);

/* As finder_search, without runners-up, for at most SIEVE_MAX_ROWS rows of any type. `nearest`
 * needs room for that many. Errors: ENOMEM. */
int sieve_search(const struct sieve *sieve, const struct finder *finder, struct rows rows,
                 uint32_t *nearest, double *dist_sq);

#endif
