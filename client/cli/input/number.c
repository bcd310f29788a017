/* A number is digits * 10^exponent. Three ways to round it correctly, the quickest first:
 *
 * - Both factors are exact doubles, so one operation rounds once (Clinger, "How to Read Floating
 *   Point Numbers Accurately", 1990).
 * - 10^n = 5^n * 2^n, and 5^n fits 64 bits, so 128-bit integers give the exact leading bits. This
 *   covers the 17 to 19 digits that programs print.
 * - strtod. */
#include "client/cli/input/number.h"

#include <stdint.h>
#include <stdlib.h>

#define MAX_DIGITS 19 /* that always fit 64 bits */
#define MAX_EXACT_TENS 22
#define MAX_FIVES 27
#define LONGEST_NUMBER 400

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
    char copy[LONGEST_NUMBER + 1];
    size_t size = (size_t)(end - start);
    if (size > LONGEST_NUMBER)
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

const char *number_scan(const char *at, const char *limit, char decimal, double *out)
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

static bool take_prefix(struct text *text, const char *prefix)
{
    size_t size = strlen(prefix);
    if (text->size < size || memcmp(text->data, prefix, size) != 0)
        return false;
    *text = (struct text){text->data + size, text->size - size};
    return true;
}

/* Takes a minus that number_scan does not know. */
static bool take_minus(struct text *text)
{
    if (text->size < 2)
        return false;
    char last = text->data[text->size - 1];
    if (last == '-' || (last == ')' && take_prefix(text, "("))) {
        text->size--;
        return true;
    }
    return take_prefix(text, "\u2212") || take_prefix(text, "\u2013");
}

static size_t count_digits(struct text text)
{
    size_t n = 0;
    while (n < text.size && is_digit(text.data[n]))
        n++;
    return n;
}

/* Takes a thousands mark, if exactly three digits follow it. */
static bool take_group_mark(struct text *text, struct number_style style)
{
    const char *const marks[] = {" ", "'", "\u00a0", "\u202f", "\u2019", "\xa0"};
    struct text rest = *text;
    bool found = style.grouped && take_prefix(&rest, style.decimal == '.' ? "," : ".");
    for (size_t i = 0; !found && i < sizeof marks / sizeof *marks; i++)
        found = take_prefix(&rest, marks[i]);
    if (!found || count_digits(rest) != 3)
        return false;
    *text = rest;
    return true;
}

static char *move_bytes(char *to, struct text *from, size_t size)
{
    to = mempcpy(to, from->data, size);
    *from = (struct text){from->data + size, from->size - size};
    return to;
}

bool number_parse(struct text text, struct number_style style, double *out)
{
    if (text.size == 0 || text.size > LONGEST_NUMBER)
        return false;
    char plain[LONGEST_NUMBER + 2] = "";
    char *end = plain;
    if (take_minus(&text))
        *end++ = '-';
    else if (*text.data == '-' || *text.data == '+')
        end = move_bytes(end, &text, 1);

    size_t leading = count_digits(text);
    if (leading >= 1 && leading <= 3 && *text.data != '0') {
        end = move_bytes(end, &text, leading);
        while (take_group_mark(&text, style))
            end = move_bytes(end, &text, 3);
    }
    end = move_bytes(end, &text, text.size);
    return number_scan(plain, end, style.decimal, out) == end && end[-1] != ',';
}
