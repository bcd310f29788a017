/* Random numbers without state: each is a hash of a seed and a key, such as a row number.
 * The hash is the output function of SplitMix64. */
#ifndef SHOAL_ENGINE_RANDOM_H
#define SHOAL_ENGINE_RANDOM_H

#include <math.h>
#include <stdint.h>

static inline uint64_t random_mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t random_bits(uint64_t seed, uint64_t key)
{
    return random_mix(random_mix(seed) + (key + 1) * 0x9e3779b97f4a7c15U);
}

/* Strictly between 0 and 1. */
static inline double random_uniform(uint64_t seed, uint64_t key)
{
    return ((double)(random_bits(seed, key) >> 12) + 0.5) * 0x1p-52;
}

/* Positive, with mean 1. */
static inline double random_exponential(uint64_t seed, uint64_t key)
{
    return -log(random_uniform(seed, key));
}

#endif
