/* Reads the rows of a .npy file. */
#ifndef SHOAL_CLI_INPUT_NPY_H
#define SHOAL_CLI_INPUT_NPY_H

#include "client/cli/input/selection.h"
#include "client/cli/input/source.h"
#include "proto/npy.h"

struct npy {
    struct columns columns;
    struct npy_header header;
    uint64_t data_offset; /* in the file */
    uint64_t rows_read;
    struct pack gathered; /* rows put together from columns */
};

/* Reads the header, which follows the magic. */
void npy_init(struct npy *npy, struct source *source);
void npy_fini(struct npy *npy);

/* Takes up to `max_rows` whole rows, or what comes before the deadline, as the file has them. They
 * last until the next call. */
const char *npy_take(struct npy *npy, struct source *source, size_t max_rows, int64_t deadline_ms,
                     size_t *n_rows);

/* Writes selection->n numbers for each row. */
void npy_convert(const struct npy *npy, const char *rows, size_t n_rows,
                 const struct selection *selection, double *out);

#endif
