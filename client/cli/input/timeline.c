#include "client/cli/input/timeline.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "client/cli/input/column.h"
#include "client/cli/input/timestamp.h"
#include "client/cli/memory.h"

#define DAY_S 86400
#define EXCEL_DAYS_TO_1970 25569

static void set_zone(struct timeline *timeline, const char *zone)
{
    timeline->zone = timestamp_parse_offset(zone, &timeline->offset_s) ? ZONE_FIXED : ZONE_LOCAL;
    if (timeline->zone == ZONE_LOCAL && strcmp(zone, "local") != 0) {
        /* The C library takes a zone that it does not know for UTC. */
        const char *folder = getenv("TZDIR");
        char *path = format_string("%s/%s", folder ? folder : "/usr/share/zoneinfo", zone);
        struct stat status;
        if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
            fail_usage("--time-zone takes UTC, local, an offset such as +01:00, or a name from the "
                       "tzdata package such as Europe/Berlin; not \"%s\"",
                       zone);
        setenv("TZ", path, 1);
        free(path);
    }
    tzset();
}

void timeline_init(struct timeline *timeline, size_t n_cells, const struct input_options *options)
{
    static const char *const orders[] = {
        [ORDER_DMY] = "dmy", [ORDER_MDY] = "mdy", [ORDER_YMD] = "ymd"};
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"ns", 1e-9}, {"excel", DAY_S}};

    *timeline =
        (struct timeline){.n_cells = n_cells, .is_order_given = options->date_order != NULL};
    for (enum date_order order = 0; order < N_DATE_ORDERS; order++)
        if (!options->date_order || strcmp(options->date_order, orders[order]) == 0)
            timeline->orders |= 1U << order;
    for (size_t i = 0; options->time_unit && i < sizeof units / sizeof *units; i++)
        if (strcmp(options->time_unit, units[i].name) == 0)
            timeline->unit_s = units[i].seconds;
    timeline->is_excel = timeline->unit_s == DAY_S;
    if (options->time_zone)
        set_zone(timeline, options->time_zone);
}

static double local_offset(double unix_seconds)
{
    struct tm local;
    return localtime_r(&(time_t){(time_t)unix_seconds}, &local) ? (double)local.tm_gmtoff : 0;
}

/* When clocks go back an hour comes twice: it is the first, unless the file is past that. */
static double from_local(double wall_s, double previous)
{
    double before = local_offset(wall_s - DAY_S);
    double after = local_offset(wall_s + DAY_S);
    if (before == after || local_offset(wall_s - after) != after)
        return wall_s - before;
    bool is_first = local_offset(wall_s - before) == before && wall_s - before >= previous;
    return wall_s - (is_first ? before : after);
}

static enum time_status place(struct timeline *timeline, struct timestamp stamp, double *out)
{
    if (stamp.has_zone)
        *out = stamp.wall_s - stamp.offset_s;
    else if (timeline->zone == ZONE_FIXED)
        *out = stamp.wall_s - timeline->offset_s;
    else if (timeline->zone == ZONE_LOCAL)
        *out = timeline->previous = from_local(stamp.wall_s, timeline->previous);
    else
        return TIME_WITHOUT_ZONE;
    return TIME_READ;
}

static enum time_status read_text(struct timeline *timeline, double *out)
{
    struct timestamp stamp = {0};
    unsigned fitting = 0;
    bool fits_another = false;
    bool is_ambiguous = false;
    for (enum date_order order = 0; order < N_DATE_ORDERS; order++) {
        struct timestamp reading;
        if (!timestamp_parse(timeline->text, order, &reading))
            continue;
        if (!reading.needs_order)
            return place(timeline, reading, out);
        if (!(timeline->orders >> order & 1)) {
            fits_another = true;
            continue;
        }
        is_ambiguous |= fitting && reading.wall_s != stamp.wall_s;
        fitting |= 1U << order;
        stamp = reading;
    }
    if (!fitting)
        return fits_another && !timeline->is_order_given ? TIME_MIXED_ORDERS : TIME_UNREADABLE;
    timeline->orders = fitting;
    return is_ambiguous ? TIME_AMBIGUOUS : place(timeline, stamp, out);
}

static void join(struct timeline *timeline, const struct cell *cells)
{
    char *at = timeline->text;
    char *last = at + sizeof timeline->text - 1;
    for (const struct cell *cell = cells; cell < cells + timeline->n_cells && at < last; cell++) {
        size_t room = (size_t)(last - at);
        if (cell > cells) {
            *at++ = ' ';
            room--;
        }
        if (cell->is_number)
            at += strnlen(at, (size_t)snprintf(at, room + 1, "%.15g", cell->number));
        else if (cell->text.size)
            at = mempcpy(at, cell->text.data, cell->text.size < room ? cell->text.size : room);
    }
    *at = '\0';
}

/* A spreadsheet counts days, and may have the time of day in a cell of its own. */
static enum time_status read_excel(struct timeline *timeline, const struct cell *cells,
                                   struct number_style style, double days, double *out)
{
    struct timestamp stamp = {0};
    double fraction = 0;
    if (timeline->n_cells > 1 && !cell_number(&cells[1], style, &fraction)) {
        char clock[2 * TIMELINE_TEXT_BYTES];
        snprintf(clock, sizeof clock, "1970-01-01 %.*s", TEXT_ARGS(cells[1].text));
        if (!timestamp_parse(clock, ORDER_YMD, &stamp))
            return TIME_UNREADABLE;
        fraction = 0;
    }
    stamp.wall_s += (days + fraction - EXCEL_DAYS_TO_1970) * DAY_S;
    bool is_sane = timeline->n_cells <= 2 && fabs(stamp.wall_s) < 1e12;
    return is_sane ? place(timeline, stamp, out) : TIME_UNREADABLE;
}

enum time_status timeline_read(struct timeline *timeline, const struct cell *cells,
                               struct number_style style, double *out)
{
    double number;
    bool is_number = cell_number(cells, style, &number);
    if (is_number && timeline->n_cells == 1 && !timeline->is_excel) {
        double unit_s = timeline->unit_s ? timeline->unit_s : epoch_unit_s(number);
        if (unit_s) {
            *out = number * unit_s;
            return TIME_READ;
        }
    }
    join(timeline, cells);
    for (size_t i = 0; i < timeline->n_cells; i++)
        if (!cells[i].is_number && cells[i].text.size == 0)
            return TIME_UNREADABLE;
    if (is_number && timeline->is_excel)
        return read_excel(timeline, cells, style, number, out);
    enum time_status status = read_text(timeline, out);
    return is_number && timeline->n_cells <= 2 && status == TIME_UNREADABLE ? TIME_ODD_NUMBER
                                                                            : status;
}

char *timeline_explain(const struct timeline *timeline, enum time_status status)
{
    static const char *const advice[] = {
        [TIME_UNREADABLE] = "is no date and time, such as 2024-01-31 14:19; --time-column takes "
                            "one column, or DATE,TIME",
        [TIME_ODD_NUMBER] = "is no Unix time from 1990 to 2100; say what it counts with "
                            "--time-unit s, ms, us, ns or excel",
        [TIME_AMBIGUOUS] = "can be read as different dates; give --date-order dmy, mdy or ymd",
        [TIME_MIXED_ORDERS] = "has its day and month in another order than the dates above it; "
                              "give --date-order dmy, mdy or ymd",
        [TIME_WITHOUT_ZONE] = "has no offset from UTC; give --time-zone UTC, local, or a name such "
                              "as Europe/Berlin",
    };
    return format_string("the time \"%s\" %s", timeline->text, advice[status]);
}
