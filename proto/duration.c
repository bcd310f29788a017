#include "proto/duration.h"

#include <math.h>
#include <stdio.h>

#include "proto/decimal.h"
#include "proto/text.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyz"

/* Any beginning of a name will do, and the first match counts. */
static const struct unit {
    const char *name;
    double seconds;
    bool is_written;
} units[] = {
    {"days", 86400, true},    {"hours", 3600, true},
    {"minutes", 60, true},    {"seconds", 1, true},
    {"weeks", 604800, false}, {"hrs", 3600, false},
    {"mins", 60, false},      {"secs", 1, false},
    {"ms", 1e-3, false},      {0},
};

bool duration_parse(const char *text, double *seconds)
{
    const char *end = text + strlen(text);
    *seconds = 0;
    for (const char *at = text; at == text || at < end; at += strspn(at, " ")) {
        bool is_first = at == text;
        double count;
        at = decimal_scan(at, end, '.', &count);
        if (!at || count < 0)
            return false;
        at += strspn(at, " ");
        const struct text word = {at, strspn(at, LETTERS)};
        at += word.size;
        const struct unit *unit = units;
        while (unit->name && !text_starts_with(text_of(unit->name), word))
            unit++;
        if (word.size ? !unit->name : !is_first || at < end)
            return false;
        *seconds += word.size ? count * unit->seconds : count;
    }
    return isfinite(*seconds);
}

static struct duration_text write_in(const struct unit *unit, double count)
{
    struct duration_text out;
    snprintf(out.text, sizeof out.text, "%.15g%c", count, *unit->name);
    return out;
}

struct duration_text duration_exactly(double seconds)
{
    const struct unit *unit = units;
    while (unit[1].is_written && fmod(seconds, unit->seconds) != 0)
        unit++;
    return write_in(unit, seconds / unit->seconds);
}

struct duration_text duration_roughly(double seconds)
{
    const struct unit *unit = units;
    while (unit[1].is_written && seconds < 2 * unit->seconds)
        unit++;
    return write_in(unit, seconds > 0 ? round(seconds / unit->seconds) : 0);
}
