/* A column of the input, and what its first rows say about it. */
#ifndef SHOAL_CLI_INPUT_COLUMN_H
#define SHOAL_CLI_INPUT_COLUMN_H

#include "client/cli/input/cell.h"

#define ROWS_FOR_A_TREND 10

enum column_role {
    COLUMN_READINGS,
    /* Numbers, but likely not readings. */
    COLUMN_COUNTER,
    COLUMN_TIMES,
    /* No numbers. */
    COLUMN_DATES,
    COLUMN_TEXT,
    COLUMN_GAPS,
    N_COLUMN_ROLES,
};

/* Of a column's numbers, in the order seen. Starts zeroed. */
struct trend {
    size_t n, rises, falls, unit_steps;
    double last, lowest, highest;
    bool has_fractions;
};

struct column {
    char *name;       /* distinct, and fit to be a field */
    bool is_nameless; /* so that `name` is made up */
    enum column_role role;
    struct number_style style;
    char *doubt; /* a cell that `style` may misread, and its line; or NULL */
    struct trend trend;
    uint64_t rows_lost; /* for want of a number here */
};

/* Starts zeroed. */
struct columns {
    struct column *items;
    size_t n;
    bool are_named;
};

/* `heading` is UTF-8, and may be empty. */
void columns_add(struct columns *columns, struct text heading);
void columns_fini(struct columns *columns);

void trend_add(struct trend *trend, double value);
/* Whether it counts up or down by one, nearly always. */
bool trend_is_counter(const struct trend *trend);

/* The unit in which a number is a Unix time from 1990 to 2100: s, ms, us or ns. 0 if none. */
double epoch_unit_s(double number);

/* The role of a column of numbers, by its name and trend. */
enum column_role column_role_of_numbers(const struct column *column);
/* Such as "dates or times". */
const char *column_role_text(enum column_role role);

#endif
