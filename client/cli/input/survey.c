#include "client/cli/input/survey.h"

#include <inttypes.h>

#include "client/cli/memory.h"

/* Numbers that can only have a decimal point, such as 12.5, and only a decimal comma. */
struct votes {
    size_t point, comma;
};

struct tally {
    struct votes votes;
    size_t kinds[N_CELL_KINDS];
};

typedef void cell_visitor(struct sheet *sheet, size_t column, uint64_t line, struct tally *tally);

static void visit_cells(struct sheet *sheet, struct sample rows, struct tally *tallies,
                        cell_visitor *visit)
{
    for (size_t row = 0; row < rows.n; row++)
        if (sheet_split(sheet, rows.records[row].text) == SHEET_ROW)
            for (size_t column = 0; column < sheet->columns.n; column++)
                visit(sheet, column, rows.records[row].line, &tallies[column]);
}

static void vote(struct sheet *sheet, size_t index, uint64_t line, struct tally *tally)
{
    const struct cell *cell = &sheet->cells.items[index];
    struct column *column = &sheet->columns.items[index];
    double by_point;
    double by_comma;
    bool point = cell_number(cell, (struct number_style){'.', true}, &by_point);
    bool comma = cell_number(cell, (struct number_style){',', true}, &by_comma);
    tally->votes.point += point && !comma;
    tally->votes.comma += comma && !point;
    if (!point || !comma || by_point == by_comma || column->doubt)
        return;
    /* 1.234 is in doubt only among semicolons, where decimal commas are at home. */
    if (sheet->separator == ';' || memchr(cell->text.data, ',', cell->text.size))
        column->doubt = format_string("\"%.*s\" on line %" PRIu64, TEXT_ARGS(cell->text), line);
}

/* A column goes by its own numbers, and failing that by the file's. */
static void choose_style(const struct sheet *sheet, struct column *column, struct votes own,
                         struct votes all)
{
    struct votes votes = own.point || own.comma ? own : all;
    char decimal = sheet->options->decimal;
    if (!decimal && (votes.point || votes.comma))
        decimal = votes.comma > votes.point ? ',' : '.';
    column->style = (struct number_style){decimal ? decimal : '.', .grouped = decimal != 0};
    bool file_is_mixed = !own.point && !own.comma && all.point && all.comma;
    if (sheet->options->decimal || (decimal && !file_is_mixed)) {
        free(column->doubt);
        column->doubt = NULL;
    }
}

static void observe(struct sheet *sheet, size_t index, uint64_t line, struct tally *tally)
{
    (void)line;
    const struct cell *cell = &sheet->cells.items[index];
    struct column *column = &sheet->columns.items[index];
    double number;
    if (!cell_number(cell, column->style, &number)) {
        tally->kinds[cell_kind(cell)]++;
    } else if (!sheet_is_mark(sheet, column, number)) {
        tally->kinds[CELL_NUMBER]++;
        trend_add(&column->trend, number);
    }
}

static enum column_role choose_role(const struct column *column, const size_t *kinds)
{
    if (kinds[CELL_NUMBER] > 0 && kinds[CELL_NUMBER] >= kinds[CELL_DATE] + kinds[CELL_TEXT])
        return column_role_of_numbers(column);
    if (kinds[CELL_DATE] > kinds[CELL_TEXT])
        return COLUMN_DATES;
    return kinds[CELL_TEXT] ? COLUMN_TEXT : COLUMN_GAPS;
}

/* A word that starts several rows is a category, not their sum. */
static bool has_few_totals(struct sample rows)
{
    size_t n = 0;
    for (size_t row = 0; row < rows.n; row++)
        n += sheet_is_totals(rows.records[row].text);
    return n <= 1 && (n == 0 || rows.n > 2);
}

void survey_columns(struct sheet *sheet, struct sample rows)
{
    struct columns *columns = &sheet->columns;
    struct tally *tallies = allocate_zeroed(columns->n, sizeof *tallies);
    sheet->skips_totals = has_few_totals(rows);

    visit_cells(sheet, rows, tallies, vote);
    struct votes all = {0};
    for (size_t i = 0; i < columns->n; i++) {
        all.point += tallies[i].votes.point;
        all.comma += tallies[i].votes.comma;
    }
    for (size_t i = 0; i < columns->n; i++)
        choose_style(sheet, &columns->items[i], tallies[i].votes, all);

    visit_cells(sheet, rows, tallies, observe);
    for (size_t i = 0; i < columns->n; i++)
        columns->items[i].role = choose_role(&columns->items[i], tallies[i].kinds);
    free(tallies);

    /* Under a header, numbers without a heading that come first are the index of R or pandas. */
    struct column *first = &columns->items[0];
    if (columns->are_named && first->is_nameless && first->role == COLUMN_READINGS &&
        !first->trend.has_fractions)
        first->role = COLUMN_COUNTER;
}

void survey_check(const struct sheet *sheet, const struct selection *selection)
{
    for (size_t i = 0; i < selection->n; i++) {
        const struct column *column = &sheet->columns.items[selection->columns[i]];
        if (column->doubt)
            fail("%s: %s, in %s, may have a decimal mark or a thousands mark; give --decimal . "
                 "or --decimal ,",
                 sheet->name, column->doubt, column->name);
    }
}
