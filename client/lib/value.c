#include <math.h>
#include <string.h>

#include "shoal/shoal.h"

const struct shoal_value *shoal_value_get(const struct shoal_value *map, const char *key)
{
    static const struct shoal_value nil = {.kind = SHOAL_NIL};
    for (size_t i = 0; map->kind == SHOAL_MAP && i < map->size; i++)
        if (strcmp(map->entries[i].key, key) == 0)
            return &map->entries[i].value;
    return &nil;
}

double shoal_value_number(const struct shoal_value *value)
{
    switch (value->kind) {
    case SHOAL_UINT:
        return (double)value->uint;
    case SHOAL_INT:
        return (double)value->integer;
    case SHOAL_REAL:
        return value->real;
    default:
        return NAN;
    }
}
