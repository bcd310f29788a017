#include "client/cli/output/table.h"

#include <float.h>
#include <math.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>
#include <uniwidth.h>

#include "client/cli/memory.h"

#define GAP 2
#define DIGITS 5        /* of a column's largest value, at least */
#define DIGITS_APART 3  /* of the span between its values */
#define MAX_DECIMALS 12 /* beyond which an exponent reads better */

struct table_column {
    struct names cells; /* the heading first */
    bool is_numeric;
};

void table_add_column(struct table *table, const char *heading)
{
    table->columns = reallocate(table->columns, table->n_columns + 1, sizeof *table->columns);
    table->columns[table->n_columns++] = (struct table_column){0};
    table_add_cell(table, heading);
}

void table_add_cell(struct table *table, const char *text)
{
    struct names *cells = &table->columns[table->n_columns - 1].cells;
    names_add(cells, text_of(text));
    text_make_printable(cells->items[cells->n - 1], strlen(text));
}

void table_align_right(struct table *table)
{
    table->columns[table->n_columns - 1].is_numeric = true;
}

/* The power of ten of the leading digit. */
static int order_of(double magnitude)
{
    return magnitude > 0 ? (int)floor(log10(magnitude)) : 0;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* How to print a column: the orders of its first digit, and of the last one worth showing. */
struct precision {
    int first, last;
};

static struct precision measure(const double *sorted, size_t n)
{
    double span = sorted[n - 1] - sorted[0];
    int first = order_of(fmax(fabs(sorted[0]), fabs(sorted[n - 1])));
    int last = MIN(first - DIGITS + 1, first >= DIGITS + 4 ? -2 : 0);
    if (span > 0)
        last = MIN(first - DIGITS, order_of(span) - DIGITS_APART) + 1;
    /* Near neighbours get a few digits more, but rounding noise does not. */
    int finest = last - DIGITS + 1;
    bool are_whole = sorted[0] == floor(sorted[0]);
    for (size_t i = 1; i < n; i++) {
        int step = order_of(sorted[i] - sorted[i - 1]);
        if (sorted[i] > sorted[i - 1] && (step >= finest || step >= first - DBL_DIG + 3))
            last = MIN(last, step);
        are_whole &= sorted[i] == floor(sorted[i]);
    }
    if (are_whole && first < DBL_DIG)
        last = 0;
    return (struct precision){first, MAX(last, first - DBL_DIG - 1)};
}

static struct precision choose_precision(const double *numbers, size_t n)
{
    double *sorted = allocate_zeroed(n, sizeof *sorted);
    size_t n_finite = 0;
    for (size_t i = 0; i < n; i++)
        if (isfinite(numbers[i]))
            sorted[n_finite++] = numbers[i];
    qsort(sorted, n_finite, sizeof *sorted, compare_doubles);
    struct precision precision = measure(sorted, MAX(n_finite, 1));
    free(sorted);
    return precision;
}

void table_add_numbers(struct table *table, const char *heading, const double *numbers, size_t n)
{
    struct precision precision = choose_precision(numbers, n);
    table_add_column(table, heading);
    table_align_right(table);
    for (size_t i = 0; i < n; i++) {
        char text[64];
        if (isnan(numbers[i]))
            snprintf(text, sizeof text, "-");
        else if (precision.first >= DBL_DIG || precision.last < -MAX_DECIMALS)
            snprintf(text, sizeof text, "%.*g", precision.first - precision.last + 1, numbers[i]);
        else
            snprintf(text, sizeof text, "%.*f", MAX(0, -precision.last), numbers[i]);
        table_add_cell(table, text);
    }
}

/* A table as it will be printed: upright, or on its side. */
struct grid {
    const struct table *table;
    bool is_turned;
    size_t n_rows, n_columns;
    int *widths;
    size_t total_width;
};

static const char *cell_at(const struct grid *grid, size_t row, size_t column)
{
    const struct table_column *columns = grid->table->columns;
    return grid->is_turned ? columns[row].cells.items[column] : columns[column].cells.items[row];
}

static int width_of(const char *text)
{
    return u8_strwidth((const uint8_t *)text, "UTF-8");
}

static struct grid lay_out(const struct table *table, bool is_turned)
{
    size_t n_cells = table->columns[0].cells.n;
    struct grid grid = {
        .table = table,
        .is_turned = is_turned,
        .n_rows = is_turned ? table->n_columns : n_cells,
        .n_columns = is_turned ? n_cells : table->n_columns,
    };
    grid.widths = allocate_zeroed(grid.n_columns, sizeof *grid.widths);
    for (size_t column = 0; column < grid.n_columns; column++) {
        for (size_t row = 0; row < grid.n_rows; row++)
            grid.widths[column] = MAX(grid.widths[column], width_of(cell_at(&grid, row, column)));
        grid.total_width += (size_t)grid.widths[column] + (column ? GAP : 0);
    }
    return grid;
}

static void print_row(const struct grid *grid, size_t row)
{
    int owed = 0;
    for (size_t column = 0; column < grid->n_columns; column++) {
        const char *text = cell_at(grid, row, column);
        int padding = grid->widths[column] - width_of(text);
        bool to_right = grid->is_turned ? column > 0 : grid->table->columns[column].is_numeric;
        printf("%*s%s", owed + (to_right ? padding : 0), "", text);
        owed = GAP + (to_right ? 0 : padding);
    }
    putchar('\n');
}

void table_print(struct table *table)
{
    struct winsize terminal = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal);
    struct grid upright = lay_out(table, false);
    struct grid turned = lay_out(table, true);
    bool turns = terminal.ws_col && upright.total_width > terminal.ws_col &&
                 turned.total_width < upright.total_width;
    const struct grid *grid = turns ? &turned : &upright;
    for (size_t row = 0; row < grid->n_rows; row++)
        print_row(grid, row);

    free(upright.widths);
    free(turned.widths);
    for (size_t i = 0; i < table->n_columns; i++)
        names_fini(&table->columns[i].cells);
    free(table->columns);
    *table = (struct table){0};
}
