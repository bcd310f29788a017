/* NumPy's .npy format: one or two dimensions of floats, integers or booleans, in either order. */
#ifndef SHOAL_PROTO_NPY_H
#define SHOAL_PROTO_NPY_H

#include <stdint.h>

#include "proto/error.h"
#include "proto/text.h"

#define NPY_MAGIC "\x93NUMPY"
#define NPY_PREFIX_BYTES 6 /* after the magic, enough to tell the header's size */

struct npy_header {
    size_t size; /* from the end of the magic to the first item */
    char kind;   /* 'f', 'i', 'u' or 'b' */
    size_t item_size;
    bool is_big_endian;
    bool is_by_column; /* Fortran order */
    unsigned rank;
    uint64_t n_rows;
    size_t n_columns; /* 1 at rank 1 */
};

/* For both, `bytes` are what follows the magic. */

/* 0 if the prefix is cut short or damaged. */
size_t npy_header_size(struct text bytes);
/* Errors: SHOAL_EINVALID. */
int npy_header_parse(struct text bytes, struct npy_header *out, struct error *error);

double npy_item(const struct npy_header *header, const char *item);

#endif
