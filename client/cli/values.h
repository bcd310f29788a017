/* Making the trees of params, and looking into those of replies. */
#ifndef SHOAL_CLI_VALUES_H
#define SHOAL_CLI_VALUES_H

#include <string.h>

#include "shoal/shoal.h"

#define TRUE_VALUE ((struct shoal_value){SHOAL_BOOL, .boolean = true})

static inline struct shoal_value text_value(const char *text)
{
    return (struct shoal_value){SHOAL_TEXT, strlen(text), .text = text};
}

static inline struct shoal_value real_value(double number)
{
    return (struct shoal_value){SHOAL_REAL, .real = number};
}

static inline struct shoal_value list_value(const struct shoal_value *items, size_t n)
{
    return (struct shoal_value){SHOAL_LIST, n, .items = items};
}

static inline struct shoal_value map_value(const struct shoal_entry *entries, size_t n)
{
    return (struct shoal_value){SHOAL_MAP, n, .entries = entries};
}

/* A value of another kind, or one that is absent, reads as empty, nil, NaN, NULL or false. */

static inline size_t length_of(const struct shoal_value *list)
{
    return list->kind == SHOAL_LIST ? list->size : 0;
}

static inline const struct shoal_value *item_of(const struct shoal_value *list, size_t i)
{
    static const struct shoal_value nil;
    return i < length_of(list) ? &list->items[i] : &nil;
}

static inline double number_at(const struct shoal_value *map, const char *key)
{
    return shoal_value_number(shoal_value_get(map, key));
}

static inline const char *text_in(const struct shoal_value *value)
{
    return value->kind == SHOAL_TEXT ? value->text : NULL;
}

static inline const char *text_at(const struct shoal_value *map, const char *key)
{
    return text_in(shoal_value_get(map, key));
}

static inline bool is_true_at(const struct shoal_value *map, const char *key)
{
    const struct shoal_value *value = shoal_value_get(map, key);
    return value->kind == SHOAL_BOOL && value->boolean;
}

#endif
