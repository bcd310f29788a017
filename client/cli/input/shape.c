#include "client/cli/input/shape.h"

#include "client/cli/input/delimited.h"
#include "client/cli/memory.h"

#define ROWS_TO_MEASURE 200

/* The rows with a number that have the commonest width, under one separator. */
struct measure {
    size_t width, rows, numbers;
};

static size_t count_numbers(const struct cells *cells)
{
    size_t n = 0;
    for (size_t i = 0; i < cells->n; i++)
        n += cell_kind(&cells->items[i]) == CELL_NUMBER;
    return n;
}

static struct measure measure_rows(struct sample sample, char separator, struct cells *cells)
{
    struct measure widths[ROWS_TO_MEASURE] = {0};
    struct measure best = {0};
    for (size_t i = 0, n = 0; i < sample.n && n < ROWS_TO_MEASURE; i++) {
        delimited_split(sample.records[i].text, separator, cells);
        size_t numbers = count_numbers(cells);
        if (numbers == 0)
            continue;
        n++;
        struct measure *same = widths;
        while (same->rows && same->width != cells->n)
            same++;
        *same = (struct measure){cells->n, same->rows + 1, same->numbers + numbers};
        if (same->rows > best.rows || (same->rows == best.rows && same->width > best.width))
            best = *same;
    }
    return best;
}

/* The one that frees the most numbers. A comma loses a tie, since it may be a decimal mark. */
static char choose_separator(struct sample sample, struct cells *cells)
{
    char best = ',';
    size_t most = 0;
    for (const char *separator = "\t;|, "; *separator; separator++) {
        struct measure measure = measure_rows(sample, *separator, cells);
        /* Spaces also part the words of text, so they beat a rival only by leaving none. */
        if (*separator == ' ' && most > 0 && measure.numbers == measure.rows * measure.width)
            most = 0;
        else if (*separator == ' ' && most > 0)
            continue;
        if (measure.width > 1 && measure.numbers > most) {
            best = *separator;
            most = measure.numbers;
        }
    }
    return best;
}

static enum cell_kind commonest_kind(const size_t *counts)
{
    enum cell_kind best = CELL_NUMBER;
    for (enum cell_kind kind = CELL_DATE; kind < N_CELL_KINDS; kind++)
        if (counts[kind] > counts[best])
            best = kind;
    return counts[best] ? best : CELL_GAP;
}

static void describe_columns(struct shape *shape, struct sample sample, struct cells *cells)
{
    size_t(*counts)[N_CELL_KINDS] = allocate_zeroed(shape->width, sizeof *counts);
    struct trend first_column = {0};
    for (size_t i = 0, n = 0; i < sample.n && n < ROWS_TO_MEASURE; i++) {
        delimited_split(sample.records[i].text, shape->separator, cells);
        if (cells->n != shape->width || count_numbers(cells) == 0)
            continue;
        n++;
        for (size_t column = 0; column < cells->n; column++) {
            const struct cell *cell = &cells->items[column];
            double number;
            counts[column][cell_kind(cell)]++;
            if (!cell_number(cell, (struct number_style){'.', true}, &number))
                continue;
            shape->has_fractions |= memchr(cell->text.data, '.', cell->text.size) != NULL;
            if (column == 0)
                trend_add(&first_column, number);
        }
    }
    for (size_t column = 0; column < shape->width; column++)
        shape->kinds[column] = commonest_kind(counts[column]);
    shape->starts_with_counter = trend_is_counter(&first_column) &&
                                 (first_column.n >= ROWS_FOR_A_TREND || first_column.lowest == 1);
    free(counts);
}

struct shape shape_find(struct sample sample, char separator)
{
    struct cells cells = {0};
    struct shape shape = {.separator = separator ? separator : choose_separator(sample, &cells)};
    shape.width = measure_rows(sample, shape.separator, &cells).width;
    shape.kinds = allocate_zeroed(shape.width, sizeof *shape.kinds);
    describe_columns(&shape, sample, &cells);
    cells_fini(&cells);
    return shape;
}
