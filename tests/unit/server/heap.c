/* The linker sends the program's allocations here; SQLite is asked to. */
#include "heap.h"

#include <sqlite3.h>

#include "require.h"

struct countdown heap_failure, sqlite_heap_failure;

#define WRAP(name, parameters, arguments)                                         \
    void *__real_##name parameters;                                               \
    void *__wrap_##name parameters;                                               \
    void *__wrap_##name parameters                                                \
    {                                                                             \
        return countdown_strikes(&heap_failure) ? NULL : __real_##name arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t n, size_t size), (n, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t n, size_t size), (old, n, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *string), (string))
WRAP(strndup, (const char *string, size_t size), (string, size))

static sqlite3_mem_methods real;

static void *sqlite_allocate(int size)
{
    return countdown_strikes(&sqlite_heap_failure) ? NULL : real.xMalloc(size);
}

static void *sqlite_reallocate(void *old, int size)
{
    return countdown_strikes(&sqlite_heap_failure) ? NULL : real.xRealloc(old, size);
}

__attribute__((constructor)) static void wrap_sqlite(void)
{
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real);
    sqlite3_mem_methods wrapped = real;
    wrapped.xMalloc = sqlite_allocate;
    wrapped.xRealloc = sqlite_reallocate;
    require(sqlite3_config(SQLITE_CONFIG_MALLOC, &wrapped) == SQLITE_OK);
}
