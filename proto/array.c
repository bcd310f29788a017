#include "proto/array.h"

#include <math.h>

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [ARRAY_F16] = {"<f2", 2}, [ARRAY_F32] = {"<f4", 4}, [ARRAY_F64] = {"<f8", 8},
    [ARRAY_I32] = {"<i4", 4}, [ARRAY_I64] = {"<i8", 8},
};

size_t array_item_size(enum array_type type)
{
    return types[type].size;
}

bool array_type_parse(struct text name, enum array_type *out)
{
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (text_is(name, types[i].name)) {
            *out = (enum array_type)i;
            return true;
        }
    }
    return false;
}

bool array_is_packed(const msgpack_object *value)
{
    /* A record may have a reading called "data", or a tag called "type" or "shape". */
    struct text text;
    msgpack_object_array list;
    bool has_shape = value_list(value_get(value, "shape"), &list);
    if (value_text(value_get(value, "data"), &text))
        return has_shape || value_get(value, "type");
    return has_shape && value_get(value, "type");
}

static bool parse_shape(const msgpack_object *value, struct array *out)
{
    msgpack_object_array shape;
    uint64_t sizes[2] = {0, 1};
    if (!value_list(value, &shape) || shape.size < 1 || shape.size > 2)
        return false;
    for (uint32_t i = 0; i < shape.size; i++)
        if (!value_uint(&shape.ptr[i], &sizes[i]) || sizes[i] > 1U << 30)
            return false;
    out->rank = shape.size;
    out->rows = sizes[0];
    out->columns = sizes[1];
    return true;
}

int array_parse(const msgpack_object *value, struct array *out, struct error *error)
{
    struct text type = {0};
    struct text data;
    if (!value_text(value_get(value, "type"), &type) || !array_type_parse(type, &out->type))
        return error_set(error, SHOAL_EINVALID,
                         "a packed array's type must be <f2, <f4, <f8, <i4 or <i8, not \"%.*s\"",
                         TEXT_ARGS(type));
    if (!parse_shape(value_get(value, "shape"), out))
        return error_set(error, SHOAL_EINVALID,
                         "a packed array's shape must be [n] or [n, d], each at most 2^30");
    if (!value_text(value_get(value, "data"), &data))
        return error_set(error, SHOAL_EINVALID, "a packed array's data must be bin");
    size_t size = out->rows * out->columns * types[out->type].size;
    if (data.size != size)
        return error_set(error, SHOAL_EINVALID,
                         "a packed array of shape %zu x %zu and type %s needs %zu bytes of data, "
                         "not %zu",
                         out->rows, out->columns, types[out->type].name, size, data.size);
    out->data = data.data;
    return 0;
}

static double half_to_double(uint16_t half)
{
    int exponent = half >> 10 & 0x1f;
    int fraction = half & 0x3ff;
    double magnitude;
    if (exponent == 0x1f)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent == 0)
        magnitude = fraction * 0x1p-24;
    else
        magnitude = (fraction + 0x400) * 0x1p-25 * (1 << exponent);
    return half & 0x8000 ? -magnitude : magnitude;
}

#define CONVERT(type, convert)                              \
    for (size_t i = 0; i < n; i++) {                        \
        type item;                                          \
        memcpy(&item, data + i * sizeof item, sizeof item); \
        out[i] = convert(item);                             \
    }

void array_to_doubles(const struct array *array, double *out)
{
    const char *data = array->data;
    size_t n = array->rows * array->columns;
    switch (array->type) {
    case ARRAY_F16:
        CONVERT(uint16_t, half_to_double)
        break;
    case ARRAY_F32:
        CONVERT(float, (double))
        break;
    case ARRAY_F64:
        CONVERT(double, (double))
        break;
    case ARRAY_I32:
        CONVERT(int32_t, (double))
        break;
    case ARRAY_I64:
        CONVERT(int64_t, (double))
        break;
    }
}

static size_t data_size(const struct array *array)
{
    return array->rows * array->columns * types[array->type].size;
}

void array_pack_head(struct pack *pack, const struct array *array)
{
    pack_map(pack, 3);
    pack_string(pack, "type");
    pack_string(pack, types[array->type].name);
    pack_string(pack, "shape");
    pack_list(pack, array->rank);
    pack_uint(pack, array->rows);
    if (array->rank == 2)
        pack_uint(pack, array->columns);
    pack_string(pack, "data");
    pack_bin(pack, data_size(array));
}

static void pack_items(struct pack *pack, const struct array *array, size_t first, size_t n)
{
    pack_list(pack, n);
    for (size_t i = first; i < first + n; i++) {
        if (array->type == ARRAY_I64)
            pack_int(pack, ((const int64_t *)array->data)[i]);
        else
            pack_double(pack, ((const double *)array->data)[i]);
    }
}

void array_pack(struct pack *pack, const struct array *array, bool packed)
{
    if (packed) {
        array_pack_head(pack, array);
        pack_raw(pack, array->data, data_size(array));
    } else if (array->rank == 1) {
        pack_items(pack, array, 0, array->rows);
    } else {
        pack_list(pack, array->rows);
        for (size_t row = 0; row < array->rows; row++)
            pack_items(pack, array, row * array->columns, array->columns);
    }
}
