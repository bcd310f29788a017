/* Decimal text to the nearest double and back, whatever the locale. */
#ifndef SHOAL_PROTO_DECIMAL_H
#define SHOAL_PROTO_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

#define DECIMAL_LONGEST 400 /* characters in a number that is read */
#define DECIMAL_PRINT_BYTES 32

/* Reads a plain number, such as -12.5e3, and returns its end; NULL if there is none. It stops at
 * the first byte that cannot belong, which must come before `limit` or be the one at it. */
const char *decimal_scan(const char *at, const char *limit, char decimal, double *out);

/* Both return the size of the text, which is not terminated. A double must be finite; it is written
 * in the style of "%g", with just the digits that it takes to read back the same. */
size_t decimal_print(double number, char out[DECIMAL_PRINT_BYTES]);
size_t decimal_print_uint(uint64_t number, char out[DECIMAL_PRINT_BYTES]);

#endif
