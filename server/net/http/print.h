/* Text in a `struct pack`, which is as good a growing buffer for it as any. */
#ifndef SHOAL_NET_HTTP_PRINT_H
#define SHOAL_NET_HTTP_PRINT_H

#include "proto/pack.h"

static inline void print_string(struct pack *out, const char *string)
{
    pack_raw(out, string, strlen(string));
}

void print_format(struct pack *out, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline struct text pack_contents(const struct pack *pack)
{
    return (struct text){pack->data, pack->size};
}

#endif
