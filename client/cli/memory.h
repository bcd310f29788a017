/* Allocation that ends the program, with a message, when memory runs out. */
#ifndef SHOAL_CLI_MEMORY_H
#define SHOAL_CLI_MEMORY_H

#include <stdlib.h>

#include "client/cli/report.h"
#include "proto/pack.h"

_Noreturn void fail_out_of_memory(void);

/* Returns `allocated`, which may have come from any library, unless it is NULL. */
void *must(void *allocated) __attribute__((returns_nonnull));

/* The caller frees what these return. */
void *allocate_zeroed(size_t n, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t n, size_t size) __attribute__((returns_nonnull));
char *format_string(const char *format, ...) PRINTF_LIKE __attribute__((returns_nonnull));

/* Allocations that are freed together. Starts zeroed. */
struct pool {
    void **items;
    size_t n;
};

/* Takes `allocated`, and returns it. */
void *pool_keep(struct pool *pool, void *allocated) __attribute__((returns_nonnull));
void *pool_allocate(struct pool *pool, size_t n, size_t size) __attribute__((returns_nonnull));
void pool_fini(struct pool *pool);

/* Appends to a buffer, whose contents stay terminated. */
void append(struct pack *buffer, struct text text);
/* Likewise, after a comma if the buffer is not empty. */
void append_item(struct pack *buffer, const char *item);

#endif
