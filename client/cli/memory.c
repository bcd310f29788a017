#include "client/cli/memory.h"

#include <stdarg.h>
#include <stdio.h>

void fail_out_of_memory(void)
{
    fail("out of memory");
}

void *must(void *allocated)
{
    if (!allocated)
        fail_out_of_memory();
    return allocated;
}

void *allocate_zeroed(size_t n, size_t size)
{
    return must(calloc(n ? n : 1, size));
}

void *reallocate(void *memory, size_t n, size_t size)
{
    return must(reallocarray(memory, n ? n : 1, size));
}

char *format_string(const char *format, ...)
{
    char *string;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&string, format, arguments);
    va_end(arguments);
    return must(size < 0 ? NULL : string);
}

void *pool_keep(struct pool *pool, void *allocated)
{
    pool->items = reallocate(pool->items, pool->n + 1, sizeof *pool->items);
    return pool->items[pool->n++] = must(allocated);
}

void *pool_allocate(struct pool *pool, size_t n, size_t size)
{
    return pool_keep(pool, allocate_zeroed(n, size));
}

void pool_fini(struct pool *pool)
{
    for (size_t i = 0; i < pool->n; i++)
        free(pool->items[i]);
    free(pool->items);
}

void append(struct pack *buffer, struct text text)
{
    pack_raw(buffer, text.data, text.size);
    *(char *)must(pack_extend(buffer, 1)) = '\0';
    buffer->size--;
}

void append_item(struct pack *buffer, const char *item)
{
    if (buffer->size)
        append(buffer, text_of(", "));
    append(buffer, text_of(item));
}
