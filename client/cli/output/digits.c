#include "client/cli/output/digits.h"

#include <stdio.h>
#include <string.h>

/* With leading zeros up to `width` digits. */
static char *write_padded(char *to, uint64_t number, int width)
{
    char digits[20];
    char *end = digits + sizeof digits;
    char *start = end;
    for (; number > 0 || end - start < width; number /= 10)
        *--start = (char)('0' + number % 10);
    return mempcpy(to, start, (size_t)(end - start));
}

char *digits_of_integer(char *to, int64_t number)
{
    if (number < 0)
        *to++ = '-';
    return write_padded(to, number < 0 ? -(uint64_t)number : (uint64_t)number, 1);
}

static char *write_slowly(char *to, double number, char decimal)
{
    int size = snprintf(to, DIGITS_BYTES, "%.9g", number);
    char *point = strchr(to, '.');
    if (point)
        *point = decimal;
    return to + size;
}

char *digits_of_real(char *to, double number, char decimal)
{
    if (!(number >= 1e-4 && number < 1e8))
        return write_slowly(to, number, decimal);
    uint64_t unit = 1;
    int places = 0;
    for (; number * (double)unit < 1e8; places++)
        unit *= 10;
    uint64_t scaled = (uint64_t)(number * (double)unit * 2 + 1) / 2;
    to = write_padded(to, scaled / unit, 1);
    if (scaled % unit == 0)
        return to;
    *to++ = decimal;
    to = write_padded(to, scaled % unit, places);
    while (to[-1] == '0')
        to--;
    return to;
}
