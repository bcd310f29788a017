/* What the fuzz targets share. */
#ifndef SHOAL_FUZZ_TARGET_H
#define SHOAL_FUZZ_TARGET_H

#include <stdint.h>

#include "tests/unit/server/require.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file that holds the bytes, until the next call. */
const char *target_file(const uint8_t *data, size_t size);

#endif
