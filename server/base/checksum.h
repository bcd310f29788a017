#ifndef SHOAL_BASE_CHECKSUM_H
#define SHOAL_BASE_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h> /* the same function, on the widest vectors at hand */
#endif

/* XXH3. Pass one result as the next seed to cover several pieces. */
static inline uint64_t checksum(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

#endif
