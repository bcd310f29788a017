/* After the magic: a major and a minor version, the header's size (two bytes in version 1, else
 * four), and the header, a Python literal:
 *
 *     {'descr': '<f4', 'fortran_order': False, 'shape': (1000, 16), } */
#include "client/cli/input/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/cli/memory.h"
#include "proto/array.h"

#define MAX_HEADER_BYTES (1U << 20)
#define MAX_COLUMNS (1U << 20)

static uint64_t load(const char *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | (uint8_t)bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static const char *take_header_bytes(struct source *source, size_t size)
{
    if (size > MAX_HEADER_BYTES || !source_fill_to(source, size, SOURCE_FOREVER))
        fail("%s: the .npy header is cut short or damaged", source->name);
    source->at += size;
    return source->at - size;
}

static const char *find_value(const char *header, const char *key, const char *name)
{
    const char *at = strstr(header, key);
    if (!at)
        fail("%s: the .npy header has no %s", name, key);
    at += strlen(key);
    return at + strspn(at, ": ");
}

static void parse_type(struct npy *npy, const char *type, const char *name)
{
    static const char *const known[] = {"f2", "f4", "f8", "i1", "i2", "i4", "i8",
                                        "u1", "u2", "u4", "u8", "b1", NULL};
    if (strnlen(type, 5) < 5 || type[4] != '\'' || !is_one_of((struct text){type + 2, 2}, known) ||
        !islower((uint8_t)type[2]))
        fail("%s holds the type %.*s, not plain floats or integers; save array.astype(float)", name,
             (int)strcspn(type, ","), type);
    npy->is_big_endian = type[1] == '>';
    npy->kind = type[2];
    npy->item_size = (size_t)(type[3] - '0');
}

static void parse_shape(struct npy *npy, const char *shape, const char *name)
{
    uint64_t sizes[2] = {0, 1};
    size_t rank = 0;
    const char *at = shape + strspn(shape, "( ");
    for (char *end; rank < 2 && isdigit((uint8_t)*at); at = end + strspn(end, "L, "))
        sizes[rank++] = strtoull(at, &end, 10);
    if (*at != ')' || rank == 0 || sizes[1] == 0 || sizes[1] > MAX_COLUMNS)
        fail("%s has the shape %.*s, not (rows,) or (rows, columns); reshape it", name,
             (int)strcspn(shape, ")") + 1, shape);
    npy->n_rows = sizes[0];
    while (npy->columns.n < sizes[1])
        columns_add(&npy->columns, text_of(""));
}

void npy_init(struct npy *npy, struct source *source)
{
    *npy = (struct npy){0};
    size_t size_bytes = *take_header_bytes(source, 2) == 1 ? 2 : 4;
    size_t size = load(take_header_bytes(source, size_bytes), size_bytes, false);
    char *header = must(strndup(take_header_bytes(source, size), size));
    parse_type(npy, find_value(header, "'descr'", source->name), source->name);
    parse_shape(npy, find_value(header, "'shape'", source->name), source->name);
    npy->is_by_column =
        *find_value(header, "'fortran_order'", source->name) == 'T' && npy->columns.n > 1;
    npy->data_offset = source->bytes_read - source_size(source);
    free(header);

    if (npy->n_rows == 0)
        fail("%s has no rows", source->name);
    if (npy->is_by_column && !source->file_size)
        fail("%s is in Fortran order, which cannot be read from a pipe; give the file's name, or "
             "save numpy.ascontiguousarray(array)",
             source->name);
    size_t row_size = npy->columns.n * npy->item_size;
    uint64_t rows_held = (source->file_size - npy->data_offset) / row_size;
    if (source->file_size && rows_held < npy->n_rows)
        fail("%s is cut short: it holds %" PRIu64 " of its %" PRIu64 " rows", source->name,
             rows_held, npy->n_rows);
}

void npy_fini(struct npy *npy)
{
    columns_fini(&npy->columns);
    pack_fini(&npy->gathered);
}

static const char *gather_rows(struct npy *npy, const struct source *source, size_t n_rows)
{
    size_t size = npy->item_size;
    size_t width = npy->columns.n;
    npy->gathered.size = 0;
    char *rows = must(pack_extend(&npy->gathered, n_rows * (width + 1) * size));
    char *items = rows + n_rows * width * size;
    for (size_t column = 0; column < width; column++) {
        uint64_t offset = npy->data_offset + (column * npy->n_rows + npy->rows_read) * size;
        if (pread(source->fd, items, n_rows * size, (off_t)offset) != (ssize_t)(n_rows * size))
            fail("cannot read all of %s", source->name);
        for (size_t row = 0; row < n_rows; row++)
            memcpy(rows + (row * width + column) * size, items + row * size, size);
    }
    return rows;
}

const char *npy_take(struct npy *npy, struct source *source, size_t max_rows, int64_t deadline_ms,
                     size_t *n_rows)
{
    size_t row_size = npy->columns.n * npy->item_size;
    size_t n = MIN(max_rows, npy->n_rows - npy->rows_read);
    const char *rows;
    if (npy->is_by_column) {
        rows = gather_rows(npy, source, n);
    } else {
        source_fill_to(source, n * row_size, deadline_ms);
        n = MIN(n, source_size(source) / row_size);
        rows = source->at;
        source->at += n * row_size;
    }
    npy->rows_read += n;
    *n_rows = n;
    return rows;
}

static double to_double(const struct npy *npy, const char *item)
{
    uint64_t bits = load(item, npy->item_size, npy->is_big_endian);
    if (npy->kind == 'i') {
        static const uint64_t signs[] = {
            [1] = 1 << 7, [2] = 1 << 15, [4] = 1U << 31, [8] = 1ULL << 63};
        uint64_t sign = signs[npy->item_size];
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (npy->kind != 'f')
        return (double)bits;
    static const enum array_type types[] = {[2] = ARRAY_F16, [4] = ARRAY_F32, [8] = ARRAY_F64};
    double number;
    array_to_doubles(&(struct array){types[npy->item_size], 1, 1, 1, &bits}, &number);
    return number;
}

void npy_convert(const struct npy *npy, const char *rows, size_t n_rows,
                 const struct selection *selection, double *out)
{
    for (size_t row = 0; row < n_rows; row++, rows += npy->columns.n * npy->item_size)
        for (size_t i = 0; i < selection->n; i++)
            *out++ = to_double(npy, rows + selection->columns[i] * npy->item_size);
}
