#include "client/cli/input/npy.h"

#include <inttypes.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/cli/memory.h"

static void read_header(struct npy_header *header, struct source *source)
{
    source_fill_to(source, NPY_PREFIX_BYTES, SOURCE_FOREVER);
    source_fill_to(source, npy_header_size((struct text){source->at, source_size(source)}),
                   SOURCE_FOREVER);
    struct error error;
    if (npy_header_parse((struct text){source->at, source_size(source)}, header, &error) < 0)
        fail("%s: %s", source->name, error.text);
    source->at += header->size;
}

void npy_init(struct npy *npy, struct source *source)
{
    *npy = (struct npy){0};
    read_header(&npy->header, source);
    while (npy->columns.n < npy->header.n_columns)
        columns_add(&npy->columns, text_of(""));
    npy->data_offset = source->bytes_read - source_size(source);

    if (npy->header.n_rows == 0)
        fail("%s has no rows", source->name);
    if (npy->header.is_by_column && !source->file_size)
        fail("%s is in Fortran order, which cannot be read from a pipe; give the file's name, or "
             "save numpy.ascontiguousarray(array)",
             source->name);
    size_t row_size = npy->columns.n * npy->header.item_size;
    uint64_t rows_held = (source->file_size - npy->data_offset) / row_size;
    if (source->file_size && rows_held < npy->header.n_rows)
        fail("%s is cut short: it holds %" PRIu64 " of its %" PRIu64 " rows", source->name,
             rows_held, npy->header.n_rows);
}

void npy_fini(struct npy *npy)
{
    columns_fini(&npy->columns);
    pack_fini(&npy->gathered);
}

static const char *gather_rows(struct npy *npy, const struct source *source, size_t n_rows)
{
    size_t size = npy->header.item_size;
    size_t width = npy->columns.n;
    npy->gathered.size = 0;
    char *rows = must(pack_extend(&npy->gathered, n_rows * (width + 1) * size));
    char *items = rows + n_rows * width * size;
    for (size_t column = 0; column < width; column++) {
        uint64_t offset = npy->data_offset + (column * npy->header.n_rows + npy->rows_read) * size;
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
    size_t row_size = npy->columns.n * npy->header.item_size;
    size_t n = MIN(max_rows, npy->header.n_rows - npy->rows_read);
    const char *rows;
    if (npy->header.is_by_column) {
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

void npy_convert(const struct npy *npy, const char *rows, size_t n_rows,
                 const struct selection *selection, double *out)
{
    for (size_t row = 0; row < n_rows; row++, rows += npy->columns.n * npy->header.item_size)
        for (size_t i = 0; i < selection->n; i++)
            *out++ = npy_item(&npy->header, rows + selection->columns[i] * npy->header.item_size);
}
