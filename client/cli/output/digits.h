/* Numbers as text, several times as fast as printf. Each returns the end of what it wrote, which
 * is not terminated. */
#ifndef SHOAL_CLI_OUTPUT_DIGITS_H
#define SHOAL_CLI_OUTPUT_DIGITS_H

#include <stdint.h>

#define DIGITS_BYTES 32 /* of room, for either */

char *digits_of_integer(char *to, int64_t number);
/* As "%.9g", but a near tie may round the other way. */
char *digits_of_real(char *to, double number, char decimal);

#endif
