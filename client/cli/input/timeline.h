/* Turns the time cells of a file's rows into Unix seconds, without guessing. */
#ifndef SHOAL_CLI_INPUT_TIMELINE_H
#define SHOAL_CLI_INPUT_TIMELINE_H

#include "client/cli/input/cell.h"
#include "client/cli/input/options.h"

#define TIMELINE_TEXT_BYTES 96

struct timeline {
    size_t n_cells;  /* of a time; those are joined by spaces */
    unsigned orders; /* a bit for each order of dates that the file may have */
    bool is_order_given;
    double unit_s; /* of numbers; 0 to go by their size */
    bool is_excel;
    enum {
        ZONE_UNKNOWN,
        ZONE_FIXED,
        ZONE_LOCAL
    } zone;
    int offset_s;
    double previous;
    char text[TIMELINE_TEXT_BYTES]; /* of the latest time that was no number, or not read */
};

enum time_status {
    TIME_READ,
    TIME_UNREADABLE,
    TIME_ODD_NUMBER,
    /* These need an option. */
    TIME_AMBIGUOUS,
    TIME_MIXED_ORDERS,
    TIME_WITHOUT_ZONE,
};

/* A zone that is given by name becomes this program's local one. */
void timeline_init(struct timeline *timeline, size_t n_cells, const struct input_options *options);

/* `style` is that of the first cell's column. Each date narrows the orders that are possible. */
enum time_status timeline_read(struct timeline *timeline, const struct cell *cells,
                               struct number_style style, double *out);

/* Why the latest time was not read, with the option that mends it. The caller frees it. */
char *timeline_explain(const struct timeline *timeline, enum time_status status);

#endif
