#include "engine/kernels/kernels.h"

#define MAX_TARGETS 3

static const struct kernels *chosen = &kernels_baseline;

/* Lists what this processor can run, best last. */
static size_t list_usable(const struct kernels *usable[MAX_TARGETS])
{
    size_t n = 0;
    usable[n++] = &kernels_baseline;
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        usable[n++] = &kernels_avx2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        usable[n++] = &kernels_avx512;
#elif defined(__aarch64__)
    usable[n++] = &kernels_neon;
#endif
    return n;
}

__attribute__((constructor)) static void choose_best(void)
{
    const struct kernels *usable[MAX_TARGETS];
    chosen = usable[list_usable(usable) - 1];
}

bool kernels_select(const char *name)
{
    const struct kernels *usable[MAX_TARGETS];
    size_t n = list_usable(usable);
    for (size_t i = 0; i < n; i++) {
        if (strcmp(usable[i]->name, name) == 0) {
            chosen = usable[i];
            return true;
        }
    }
    return false;
}

const struct kernels *kernels(void)
{
    return chosen;
}

const char *kernels_name(void)
{
    return chosen->name;
}
