#ifndef SHOAL_ENGINE_KERNELS_H
#define SHOAL_ENGINE_KERNELS_H

#include <stdbool.h>

/* The instruction set in use: "avx512", "avx2", "neon" or "baseline". */
const char *kernels_name(void);

/* Replaces the default, which is the best that the processor has. Call it before any other thread
 * runs. False if this build or this processor lacks `name`. */
bool kernels_select(const char *name);

#endif
