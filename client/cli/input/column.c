#include "client/cli/input/column.h"

#include <math.h>
#include <time.h>
#include <uninorm.h>

#include "client/cli/memory.h"
#include "client/cli/names.h"
#include "proto/limits.h"

#define NAME_SUFFIX_BYTES 12 /* room for " (8192)" */
#define SECONDS_A_DAY 86400

/* In one Unicode form, on one line, and short enough. */
static char *tidy_name(struct text heading)
{
    size_t size;
    char *name =
        must(u8_normalize(UNINORM_NFC, (const uint8_t *)heading.data, heading.size, NULL, &size));
    if (size > LIMIT_NAME_BYTES - NAME_SUFFIX_BYTES)
        size = LIMIT_NAME_BYTES - NAME_SUFFIX_BYTES;
    for (size_t i = 0; i < size; i++)
        if (name[i] == '\n' || name[i] == '\r' || name[i] == '\t')
            name[i] = ' ';
    text_make_printable(name, size);
    char *tidy = must(strndup(name, size));
    free(name);
    return tidy;
}

static bool is_taken(const struct columns *columns, const char *name)
{
    for (size_t i = 0; i < columns->n; i++)
        if (strcmp(columns->items[i].name, name) == 0)
            return true;
    return false;
}

void columns_add(struct columns *columns, struct text heading)
{
    size_t number = columns->n + 1;
    char *name = heading.size ? tidy_name(heading) : format_string("column %zu", number);
    while (columns->are_named && is_taken(columns, name)) {
        char *distinct = format_string("%s (%zu)", name, number);
        free(name);
        name = distinct;
    }
    columns->items = reallocate(columns->items, number, sizeof *columns->items);
    columns->items[columns->n++] = (struct column){.name = name, .is_nameless = heading.size == 0};
}

void columns_fini(struct columns *columns)
{
    for (size_t i = 0; i < columns->n; i++) {
        free(columns->items[i].name);
        free(columns->items[i].doubt);
    }
    free(columns->items);
    *columns = (struct columns){0};
}

void trend_add(struct trend *trend, double value)
{
    if (trend->n++ == 0)
        trend->last = trend->lowest = trend->highest = value;
    trend->rises += value > trend->last;
    trend->falls += value < trend->last;
    trend->unit_steps += fabs(value - trend->last) == 1;
    trend->has_fractions |= value != floor(value);
    trend->lowest = fmin(trend->lowest, value);
    trend->highest = fmax(trend->highest, value);
    trend->last = value;
}

static bool is_monotonic(const struct trend *trend)
{
    return trend->rises == 0 || trend->falls == 0;
}

bool trend_is_counter(const struct trend *trend)
{
    return trend->n > 0 && !trend->has_fractions && is_monotonic(trend) &&
           10 * trend->unit_steps >= 9 * (trend->n - 1);
}

double epoch_unit_s(double number)
{
    static const double units[] = {1, 1e-3, 1e-6, 1e-9};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (number * units[i] > 6.3e8 && number * units[i] < 4.1e9)
            return units[i];
    return 0;
}

/* The last value in Unix seconds, if all could be times; else 0. */
static double as_epoch_time(const struct trend *trend)
{
    double unit_s = epoch_unit_s(trend->lowest);
    return unit_s == epoch_unit_s(trend->highest) ? trend->last * unit_s : 0;
}

static bool holds_times(const struct column *column)
{
    static const char *const names[] = {"time",   "timestamp", "date",  "datetime", "epoch",
                                        "ts",     "year",      "month", "day",      "hour",
                                        "minute", "second",    NULL};
    if (is_one_of(text_of(column->name), names))
        return true;
    const struct trend *trend = &column->trend;
    double seconds = as_epoch_time(trend);
    bool sounds_so = strcasestr(column->name, "time") || strcasestr(column->name, "date");
    bool runs_on =
        trend->n >= ROWS_FOR_A_TREND && is_monotonic(trend) && trend->rises + trend->falls;
    /* A live stream has shown too few rows for a trend, but its times are the present. */
    bool is_now = fabs(seconds - (double)time(NULL)) < SECONDS_A_DAY;
    return (seconds > 0) + sounds_so + runs_on >= 2 || is_now;
}

enum column_role column_role_of_numbers(const struct column *column)
{
    static const char *const counters[] = {"no", "nr",  "#",          "row", "index",
                                           "id", "seq", "Unnamed: 0", NULL};
    if (holds_times(column))
        return COLUMN_TIMES;
    if (trend_is_counter(&column->trend) &&
        (column->trend.n >= ROWS_FOR_A_TREND || is_one_of(text_of(column->name), counters)))
        return COLUMN_COUNTER;
    return COLUMN_READINGS;
}

const char *column_role_text(enum column_role role)
{
    static const char *const texts[] = {
        [COLUMN_READINGS] = "numbers",
        [COLUMN_COUNTER] = "row numbers",
        [COLUMN_TIMES] = "time as numbers",
        [COLUMN_DATES] = "dates or times",
        [COLUMN_TEXT] = "text",
        [COLUMN_GAPS] = "no values in the first rows",
    };
    return texts[role];
}
