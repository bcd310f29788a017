#include "sessions/fields.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/failure.h"

int field_compare(const void *left, const void *right)
{
    struct text a = ((const struct field *)left)->name;
    struct text b = ((const struct field *)right)->name;
    int order = memcmp(a.data, b.data, a.size < b.size ? a.size : b.size);
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

void fields_sort_keys(msgpack_object_map map, struct field *out)
{
    for (uint32_t i = 0; i < map.size; i++) {
        out[i] = (struct field){text_of(""), i};
        value_text(&map.ptr[i].key, &out[i].name);
    }
    qsort(out, map.size, sizeof *out, field_compare);
}

int fields_init(struct fields *fields, const msgpack_object *list, struct error *error)
{
    *fields = (struct fields){0};
    msgpack_object_array names;
    if (!value_list(list, &names))
        return 0;
    struct field *sorted = calloc(names.size, sizeof *sorted);
    if (!sorted)
        return error_no_memory(error);
    *fields = (struct fields){names.size, names.ptr, sorted};
    for (uint32_t dim = 0; dim < names.size; dim++) {
        value_text(&names.ptr[dim], &sorted[dim].name);
        sorted[dim].dim = dim;
    }
    qsort(sorted, names.size, sizeof *sorted, field_compare);
    for (uint32_t i = 1; i < names.size; i++)
        if (text_equal(sorted[i - 1].name, sorted[i].name))
            return error_set(error, SHOAL_EINVALID, "fields names \"%.*s\" twice",
                             TEXT_ARGS(sorted[i].name));
    return 0;
}

void fields_fini(struct fields *fields)
{
    free(fields->sorted);
}

int fields_find(const struct fields *fields, struct text name)
{
    const struct field key = {.name = name};
    const struct field *found =
        fields->n ? bsearch(&key, fields->sorted, fields->n, sizeof key, field_compare) : NULL;
    return found ? (int)found->dim : -1;
}

struct field_label fields_label(const struct fields *fields, uint32_t dim)
{
    struct field_label label;
    struct text name;
    if (dim < fields->n && value_text(&fields->names[dim], &name))
        snprintf(label.text, sizeof label.text, "%.*s", (int)name.size, name.data);
    else
        snprintf(label.text, sizeof label.text, "%u", dim);
    return label;
}
