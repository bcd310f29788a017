#include "client/cli/input/timestamp.h"

#include <ctype.h>
#include <stdint.h>
#include <strings.h>
#include <time.h>

#define FIRST_SHORT_YEAR 69 /* of the 1900s, as in POSIX */

/* The take_ functions read one thing off the front of `*at`, or leave it alone. */

static bool take_word(const char **at, const char *word)
{
    size_t size = strlen(word);
    bool found = strncasecmp(*at, word, size) == 0 && !isalpha((uint8_t)(*at)[size]);
    *at += found ? size : 0;
    return found;
}

static int count_digits(const char *at)
{
    int n = 0;
    while (at[n] >= '0' && at[n] <= '9')
        n++;
    return n;
}

static int take_digits(const char **at, int n)
{
    int value = 0;
    while (n-- > 0)
        value = 10 * value + (*(*at)++ - '0');
    return value;
}

static void skip(const char **at, const char *marks)
{
    *at += strspn(*at, marks);
}

/* The number, from 1, of the name that three letters or more begin; else 0. */
static int take_name(const char **at, const char *const *names)
{
    size_t size = 0;
    while (isalpha((uint8_t)(*at)[size]))
        size++;
    for (int i = 0; size >= 3 && names[i]; i++) {
        if (strncasecmp(*at, names[i], size) == 0) {
            *at += size;
            return i + 1;
        }
    }
    return 0;
}

struct date_part {
    int value;
    int digits; /* 0 for a month's name */
};

static bool take_part(const char **at, struct date_part *part)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    part->digits = count_digits(*at);
    if (part->digits > 4 || part->digits == 3)
        return false;
    part->value = part->digits ? take_digits(at, part->digits) : take_name(at, months);
    return part->digits || part->value;
}

static bool take_parts(const char **at, struct date_part parts[3])
{
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};
    if (take_name(at, days))
        skip(at, ",. ");
    bool is_compact = count_digits(*at) >= 8;
    for (int i = 0; i < 3; i++) {
        int digits = i == 0 ? 4 : 2;
        if (i > 0 && !is_compact)
            skip(at, "-/., ");
        if (is_compact)
            parts[i] = (struct date_part){take_digits(at, digits), digits};
        else if (!take_part(at, &parts[i]))
            return false;
    }
    return true;
}

static bool take_date(const char **at, enum date_order order, struct tm *date, bool *needs_order)
{
    struct date_part parts[3];
    if (!take_parts(at, parts))
        return false;
    if (parts[0].digits == 4)
        order = ORDER_YMD;
    else if (parts[0].digits == 0)
        order = ORDER_MDY;
    else if (parts[1].digits == 0 && parts[2].digits == 4)
        order = ORDER_DMY;
    else
        *needs_order = true;
    const struct date_part year = parts[order == ORDER_YMD ? 0 : 2];
    const struct date_part month = parts[order == ORDER_MDY ? 0 : 1];
    const struct date_part day = parts[order == ORDER_DMY ? 0 : order == ORDER_MDY ? 1 : 2];
    if (year.digits == 4)
        date->tm_year = year.value - 1900;
    else
        date->tm_year = year.value + (year.value < FIRST_SHORT_YEAR ? 100 : 0);
    date->tm_mon = month.value - 1;
    date->tm_mday = day.value;
    return year.digits >= 2 && day.digits > 0 && day.digits <= 2;
}

static double take_fraction(const char **at)
{
    double fraction = 0;
    if ((**at != '.' && **at != ',') || count_digits(*at + 1) == 0)
        return 0;
    ++*at;
    double unit = 1;
    while (count_digits(*at) > 0) {
        unit /= 10;
        fraction += unit * take_digits(at, 1);
    }
    return fraction;
}

/* Hours, minutes and seconds, as far as they go. Returns how many there are. */
static int take_clock(const char **at, int parts[3])
{
    int digits = count_digits(*at);
    int n = 0;
    if (digits == 4 || digits == 6) {
        for (; 2 * n < digits; n++)
            parts[n] = take_digits(at, 2);
        return n;
    }
    for (char mark = 0; digits == 1 || digits == 2; ++*at) {
        parts[n++] = take_digits(at, digits);
        mark = mark ? mark : **at;
        /* 12.5 is not five past twelve, but 12.05.00 is. */
        bool goes_on =
            mark == ':' || mark == ' ' || (mark == '.' && (n > 1 || strchr(*at + 1, '.')));
        if (n == 3 || !goes_on || **at != mark)
            break;
        digits = count_digits(*at + 1);
        if (digits != 1 && digits != 2)
            break;
    }
    return n;
}

static bool take_time_of_day(const char **at, double *seconds)
{
    int parts[3] = {0};
    double fraction = take_clock(at, parts) == 3 ? take_fraction(at) : 0;
    skip(at, " ");
    bool is_afternoon = take_word(at, "pm") || take_word(at, "p.m.");
    if (is_afternoon || take_word(at, "am") || take_word(at, "a.m.")) {
        if (parts[0] > 12)
            return false;
        parts[0] = parts[0] % 12 + (is_afternoon ? 12 : 0);
    }
    *seconds = 3600 * parts[0] + 60 * parts[1] + parts[2] + fraction;
    return parts[1] < 60 && parts[2] <= 60 && *seconds < 24 * 3600 + 1;
}

bool timestamp_parse_offset(const char *text, int *offset_s)
{
    bool is_named = take_word(&text, "z") || take_word(&text, "utc") || take_word(&text, "gmt");
    *offset_s = 0;
    if (*text != '+' && *text != '-')
        return is_named && !*text;
    int sign = *text++ == '-' ? -1 : 1;
    int parts[3] = {0};
    bool has_clock = take_clock(&text, parts) > 0;
    *offset_s = sign * (3600 * parts[0] + 60 * parts[1]);
    if (!take_word(&text, " utc"))
        skip(&text, " ");
    return has_clock && !*text && parts[0] <= 14 && parts[1] < 60;
}

/* A zone's letters, such as CST, mean different things in different places. */
static bool is_abbreviation(const char *text)
{
    size_t size = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return size >= 3 && size <= 5 && !text[size];
}

bool timestamp_parse(const char *text, enum date_order order, struct timestamp *out)
{
    *out = (struct timestamp){0};
    struct tm date = {0};
    if (!take_date(&text, order, &date, &out->needs_order))
        return false;
    skip(&text, " ,_");
    text += (*text == 'T' || *text == 't') && count_digits(text + 1);
    double seconds;
    if (!take_time_of_day(&text, &seconds))
        return false;
    skip(&text, " ");
    out->has_zone = timestamp_parse_offset(text, &out->offset_s);

    struct tm real = date;
    out->wall_s = (double)timegm(&real) + seconds;
    return (out->has_zone || !*text || is_abbreviation(text)) && real.tm_mon == date.tm_mon &&
           real.tm_mday == date.tm_mday;
}
