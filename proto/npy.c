/* After the magic: a major and a minor version, the size of the rest of the header (two bytes in
 * version 1, else four), and a Python literal, padded with spaces:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (1000, 16), } */
#include "proto/npy.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/array.h"

#define MAX_PADDED_BYTES (1U << 20)
#define MAX_LITERAL_BYTES 512
#define MAX_COLUMNS (1U << 20)

static uint64_t load(const char *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (uint8_t)bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static size_t literal_offset(struct text bytes)
{
    return bytes.data[0] == 1 ? 4 : 6;
}

size_t npy_header_size(struct text bytes)
{
    if (bytes.size < NPY_PREFIX_BYTES)
        return 0;
    size_t padded = load(bytes.data + 2, literal_offset(bytes) - 2, false);
    return padded <= MAX_PADDED_BYTES ? literal_offset(bytes) + padded : 0;
}

/* Empty if the key is missing. */
static const char *find_value(const char *literal, const char *key)
{
    const char *at = strstr(literal, key);
    if (!at)
        return "";
    at += strlen(key);
    return at + strspn(at, ": ");
}

static int parse_type(const char *type, struct npy_header *out, struct error *error)
{
    static const char known[][3] = {"f2", "f4", "f8", "i1", "i2", "i4",
                                    "i8", "u1", "u2", "u4", "u8", "b1"};
    for (size_t i = 0; strnlen(type, 5) == 5 && i < sizeof known / sizeof *known; i++) {
        if (memcmp(type + 2, known[i], 2) != 0 || type[4] != '\'')
            continue;
        out->is_big_endian = type[1] == '>';
        out->kind = type[2];
        out->item_size = (size_t)(type[3] - '0');
        return 0;
    }
    return error_set(error, SHOAL_EINVALID,
                     "the array has the type %.*s, not plain floats or integers; save "
                     "array.astype(float)",
                     (int)strcspn(type, ","), type);
}

static int parse_shape(const char *shape, struct npy_header *out, struct error *error)
{
    uint64_t sizes[2] = {0, 1};
    const char *at = shape + strspn(shape, "( ");
    for (char *end; out->rank < 2 && isdigit((uint8_t)*at); at = end + strspn(end, "L, "))
        sizes[out->rank++] = strtoull(at, &end, 10);
    if (*at != ')' || out->rank == 0 || sizes[1] == 0 || sizes[1] > MAX_COLUMNS)
        return error_set(error, SHOAL_EINVALID,
                         "the array has the shape %.*s, not (rows,) or (rows, columns); reshape it",
                         (int)strcspn(shape, ")") + 1, shape);
    out->n_rows = sizes[0];
    out->n_columns = sizes[1];
    return 0;
}

int npy_header_parse(struct text bytes, struct npy_header *out, struct error *error)
{
    *out = (struct npy_header){.size = npy_header_size(bytes)};
    char literal[MAX_LITERAL_BYTES] = "";
    if (out->size > 0 && out->size <= bytes.size)
        snprintf(literal, sizeof literal, "%.*s", (int)(out->size - literal_offset(bytes)),
                 bytes.data + literal_offset(bytes));
    const char *type = find_value(literal, "'descr'");
    if (!*type)
        return error_set(error, SHOAL_EINVALID, "the .npy header is cut short or damaged");
    if (parse_type(type, out, error) < 0 ||
        parse_shape(find_value(literal, "'shape'"), out, error) < 0)
        return error->code;
    out->is_by_column = *find_value(literal, "'fortran_order'") == 'T' && out->n_columns > 1;
    return 0;
}

double npy_item(const struct npy_header *header, const char *item)
{
    uint64_t bits = load(item, header->item_size, header->is_big_endian);
    if (header->kind == 'i') {
        static const uint64_t signs[] = {
            [1] = 1 << 7, [2] = 1 << 15, [4] = 1U << 31, [8] = 1ULL << 63};
        uint64_t sign = signs[header->item_size];
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (header->kind != 'f')
        return (double)bits;
    static const enum array_type types[] = {[2] = ARRAY_F16, [4] = ARRAY_F32, [8] = ARRAY_F64};
    double number;
    array_to_doubles(&(struct array){types[header->item_size], 1, 1, 1, &bits}, &number);
    return number;
}
