/* A number is digits * 10^exponent. Three ways to round it correctly, the quickest first:
 *
 * - Both factors are exact doubles, so one operation rounds once (Clinger, "How to Read Floating
 *   Point Numbers Accurately", 1990).
 * - 10^n = 5^n * 2^n, and 5^n fits 64 bits, so 128-bit integers give the exact leading bits. This
 *   covers the 17 to 19 digits that programs print.
 * - strtod.
 *
 * Printing uses the same integers, for the ends of the interval that reads back as the number, and
 * drops digits while the interval allows (Adams, "Ryu", 2018, but exact, and so without tables). */
#include "proto/decimal.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DIGITS 19 /* that always fit 64 bits */
#define MAX_EXACT_TENS 22
#define MAX_FIVES 27

static const double tens[MAX_EXACT_TENS + 1] = {
    1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static double power_of_two(int n)
{
    const uint64_t bits = (uint64_t)(1023 + n) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

static uint64_t power_of_five(int n)
{
    int exact = n < MAX_EXACT_TENS ? n : MAX_EXACT_TENS;
    uint64_t power = (uint64_t)(int64_t)(tens[exact] * power_of_two(-exact));
    for (; n > exact; n--)
        power *= 5;
    return power;
}

static double scale_by_integers(uint64_t digits, int exponent)
{
    uint64_t fives = power_of_five(abs(exponent));
    if (exponent >= 0)
        return (double)((unsigned __int128)digits * fives) * power_of_two(exponent);
    /* The quotient gets 62 or 63 bits. A remainder sets its last, so that a near tie rounds up. */
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(fives);
    unsigned __int128 dividend = (unsigned __int128)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / fives);
    quotient |= (unsigned __int128)quotient * fives != dividend;
    return (double)(int64_t)quotient * power_of_two(exponent - shift);
}

static bool scale_by_strtod(const char *start, const char *end, double *out)
{
    char copy[DECIMAL_LONGEST + 1];
    size_t size = (size_t)(end - start);
    if (size > DECIMAL_LONGEST)
        return false;
    for (size_t i = 0; i < size; i++)
        copy[i] = start[i] == ',' ? '.' : start[i];
    copy[size] = '\0';
    *out = strtod(copy, NULL);
    return true;
}

static inline const char *scan_digits(const char *at, uint64_t *digits)
{
    for (; is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Fractions are often long, so their digits are taken eight at a time while they last. */
static inline const char *scan_fraction(const char *at, const char *limit, uint64_t *digits)
{
    for (; limit - at >= 8; at += 8) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word ^= 0x3030303030303030;
        if ((word | (word + 0x7676767676767676)) & 0x8080808080808080)
            break;
        word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
        word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
        *digits = *digits * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    }
    return scan_digits(at, digits);
}

/* `at` is at the 'e'. */
static const char *scan_exponent(const char *at, int *exponent)
{
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    int value = 0;
    for (; is_digit(*digit); digit++)
        if (value < 10000)
            value = value * 10 + (*digit - '0');
    *exponent += at[1] == '-' ? -value : value;
    return digit;
}

static ptrdiff_t count_leading_zeros(const char *at, char decimal)
{
    ptrdiff_t n = 0;
    for (; *at == '0' || *at == decimal; at++)
        n += *at == '0';
    return n;
}

const char *decimal_scan(const char *at, const char *limit, char decimal, double *out)
{
    static const double signs[] = {1, -1};
    bool negative = *at == '-';
    const char *start = at + (negative | (*at == '+'));
    uint64_t digits = 0;
    int exponent = 0;
    at = scan_digits(start, &digits);
    ptrdiff_t n_digits = at - start;
    if (*at == decimal) {
        const char *fraction = at + 1;
        at = scan_fraction(fraction, limit, &digits);
        n_digits += at - fraction;
        exponent = (int)(fraction - at);
    }
    if (n_digits == 0)
        return NULL;
    if ((*at | 0x20) == 'e')
        at = scan_exponent(at, &exponent);

    bool fits = n_digits <= MAX_DIGITS ||
                (digits && n_digits - count_leading_zeros(start, decimal) <= MAX_DIGITS);
    double value;
    if (fits && digits <= 1ULL << 53 && exponent <= 0 && exponent >= -MAX_EXACT_TENS)
        value = (double)(int64_t)digits / tens[-exponent];
    else if (fits && digits && abs(exponent) <= MAX_FIVES)
        value = scale_by_integers(digits, exponent);
    else if (!scale_by_strtod(start, at, &value))
        return NULL;
    *out = value * signs[negative];
    return at;
}

/* The fewest digits that read back as `number`, which lies from 1e-10 to 1e15. */
static uint64_t shortest_digits(double number, int *exponent)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    uint64_t fraction = bits & ((1ULL << 52) - 1);
    int twos = (int)(bits >> 52) - 1023;
    int scale = 16 - ((twos * 78913) >> 18); /* for 17 or 18 digits: that is twos * log10(2) */
    int shift = 54 - twos - scale;

    /* In quarters of the last place. Below a power of two, doubles are twice as dense. */
    unsigned __int128 fives = power_of_five(scale);
    unsigned __int128 exact = fives * ((fraction | 1ULL << 52) << 2);
    uint64_t below = (uint64_t)((exact - (fraction ? 2 : 1) * fives) >> shift);
    uint64_t highest = (uint64_t)((exact + 2 * fives - 1) >> shift);
    uint64_t halves = (uint64_t)(exact >> (shift - 1));
    for (*exponent = -scale; highest / 10 > below / 10; ++*exponent) {
        below /= 10;
        highest /= 10;
        halves /= 10;
    }
    uint64_t nearest = (halves + 1) / 2;
    return nearest <= below ? below + 1 : nearest > highest ? highest : nearest;
}

size_t decimal_print_uint(uint64_t number, char out[DECIMAL_PRINT_BYTES])
{
    char digits[20];
    char *first = digits + sizeof digits;
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + number % 10);
    if (number >= 10)
        *--first = (char)('0' + number / 10);
    size_t size = (size_t)(digits + sizeof digits - first);
    memcpy(out, first, size);
    return size;
}

static char *put_zeros(char *at, int n)
{
    return (char *)memset(at, '0', (size_t)n) + n;
}

/* `n_whole` of the digits stand before the point. */
static char *put_digits(char *at, const char *digits, int n, int n_whole)
{
    if (n_whole >= n)
        return put_zeros(mempcpy(at, digits, (size_t)n), n_whole - n);
    if (n_whole <= 0)
        return mempcpy(put_zeros(mempcpy(at, "0.", 2), -n_whole), digits, (size_t)n);
    at = mempcpy(at, digits, (size_t)n_whole);
    *at++ = '.';
    return mempcpy(at, digits + n_whole, (size_t)(n - n_whole));
}

static size_t print_by_trial(double number, char out[DECIMAL_PRINT_BYTES])
{
    for (int digits = DBL_DIG;; digits++) {
        int size = snprintf(out, DECIMAL_PRINT_BYTES, "%.*g", digits, number);
        if (digits == DBL_DECIMAL_DIG || strtod(out, NULL) == number)
            return (size_t)size;
    }
}

size_t decimal_print(double number, char out[DECIMAL_PRINT_BYTES])
{
    double magnitude = fabs(number);
    if (magnitude >= 1e15 || (magnitude < 1e-10 && magnitude > 0))
        return print_by_trial(number, out);
    char *at = out;
    if (signbit(number))
        *at++ = '-';
    int exponent = 0;
    uint64_t whole = (uint64_t)magnitude;
    char digits[DECIMAL_PRINT_BYTES];
    int n = (int)decimal_print_uint(
        (double)whole == magnitude ? whole : shortest_digits(magnitude, &exponent), digits);
    int power = n + exponent - 1;
    if (power >= -4)
        return (size_t)(put_digits(at, digits, n, power + 1) - out);
    const char suffix[] = {'e', '-', (char)('0' - power / 10), (char)('0' - power % 10)};
    return (size_t)((char *)mempcpy(put_digits(at, digits, n, 1), suffix, sizeof suffix) - out);
}
