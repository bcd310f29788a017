#include "client/cli/input/rows.h"

#include <math.h>

#include "client/cli/memory.h"

#define UNUSED (-1)
#define MAX_KEPT_BYTES (2U << 20) /* of one batch's text */

/* What the quick reader needs to know of a column. */
struct place {
    int index; /* in the row of numbers, or UNUSED */
    int tag;   /* among the tags, or UNUSED */
    char decimal;
};

void rows_init(struct rows *rows, struct sheet *sheet, struct tags *tags)
{
    const struct selection *selection = tags->selection;
    const struct columns *columns = &sheet->columns;
    *rows =
        (struct rows){sheet, selection, tags, allocate_zeroed(columns->n, sizeof *rows->places)};
    for (size_t i = 0; i < columns->n; i++) {
        char decimal = columns->items[i].style.decimal;
        /* A decimal comma among commas stands in quotes, which the quick reader leaves alone. */
        rows->places[i] =
            (struct place){UNUSED, UNUSED, decimal == sheet->separator ? '"' : decimal};
    }
    for (size_t i = 0; i < selection->n; i++)
        rows->places[selection->columns[i]].index = (int)i;
    for (size_t i = 0; i < selection->n_tags; i++)
        rows->places[selection->tags[i]].tag = (int)i;
}

void rows_fini(struct rows *rows)
{
    free(rows->places);
}

/* The end of a cell that is not wanted; NULL if it takes a real parser to find. */
static const char *skip_cell(const char *at, const char *end, char separator)
{
    if (*at == '"') {
        const char *quote = memchr(at + 1, '"', (size_t)(end - at - 1));
        return quote ? quote + 1 : NULL;
    }
    for (; at < end && *at != separator; at++)
        if (*at == '"')
            return NULL;
    return at;
}

static struct cell plain_cell(const char *start, const char *end)
{
    size_t quotes = *start == '"';
    return (struct cell){
        .text = trim_spaces((struct text){start + quotes, (size_t)(end - start) - 2 * quotes})};
}

/* Reads a row of plain numbers in one pass, several times as fast as splitting it first. It
 * declines anything else, so read_carefully has the last word on every unusual row. */
static bool read_quickly(const struct rows *rows, struct text record, double *out,
                         struct cell *tags)
{
    const struct sheet *sheet = rows->sheet;
    const char separator = sheet->separator;
    const double highest_mark = sheet->highest_mark;
    const struct place *last = rows->places + sheet->columns.n - 1;
    const char *end = record.data + record.size;
    const char *at = record.data;
    if (!separator || *at == '#' || *at == '/' || sheet_is_totals(record))
        return false;
    for (const struct place *place = rows->places;; place++, at++) {
        while (*at == ' ')
            at++;
        if (place->index == UNUSED) {
            const char *start = at;
            at = skip_cell(at, end, separator);
            if (at && place->tag != UNUSED)
                tags[place->tag] = plain_cell(start, at);
        } else {
            double *number = &out[place->index];
            at = decimal_scan(at, end, place->decimal, number);
            if (at && *number <= highest_mark &&
                sheet_is_mark(sheet, &sheet->columns.items[place - rows->places], *number))
                return false;
        }
        if (!at || place == last || *at != separator)
            return at == end && place == last;
    }
}

static char *explain(const struct sheet *sheet, const struct column *column,
                     const struct cell *cell)
{
    double number;
    if (cell_number(cell, column->style, &number))
        return format_string("%s is %g, taken as missing%s", column->name, number,
                             sheet->options->missing.n ? "" : " (--missing none keeps it)");
    if (cell->text.size == 0)
        return format_string("%s has no value", column->name);
    return format_string("%s is \"%.*s\", not a number%s", column->name, TEXT_ARGS(cell->text),
                         cell_kind(cell) == CELL_NUMBER ? " with this --decimal mark" : "");
}

/* Takes `reason`. */
static void add_fault(struct origin *origin, char *reason)
{
    origin->faults[origin->n_faults].row = origin->n_rows;
    origin->faults[origin->n_faults++].reason = reason;
}

static bool wants_fault(const struct origin *origin)
{
    return origin->n_faults < ORIGIN_MAX_FAULTS && !origin_fault(origin, origin->n_rows);
}

static enum sheet_split read_carefully(const struct rows *rows, struct text record, double *out,
                                       struct origin *origin)
{
    struct sheet *sheet = rows->sheet;
    enum sheet_split split = sheet_split(sheet, record);
    if (split == SHEET_BLANK)
        return split;
    if (split == SHEET_FAULT && wants_fault(origin))
        add_fault(origin, format_string("%s", sheet->fault));
    for (size_t i = 0; i < rows->selection->n; i++) {
        out[i] = NAN;
        if (split == SHEET_FAULT)
            continue;
        const struct cell *cell = &sheet->cells.items[rows->selection->columns[i]];
        struct column *column = &sheet->columns.items[rows->selection->columns[i]];
        double number;
        if (cell_number(cell, column->style, &number) && !sheet_is_mark(sheet, column, number)) {
            out[i] = number;
            continue;
        }
        column->rows_lost++;
        if (wants_fault(origin))
            add_fault(origin, explain(sheet, column, cell));
    }
    return split;
}

/* Whether or not they can be read, the row keeps its place. */
static void read_tags(const struct rows *rows, const struct cell *cells, struct origin *origin)
{
    char *reason = tags_read(rows->tags, cells, origin->n_rows);
    if (reason && wants_fault(origin))
        add_fault(origin, reason);
    else
        free(reason);
}

/* False if the record is no row at all. */
static bool read_row(const struct rows *rows, struct text record, double *out,
                     struct origin *origin)
{
    struct cell tags[MAX_TAGS];
    /* The quick reader leaves text in the file's encoding. */
    bool is_quick = !(rows->tags->groups && rows->sheet->options->encoding) &&
                    read_quickly(rows, record, out, tags);
    enum sheet_split split = is_quick ? SHEET_ROW : read_carefully(rows, record, out, origin);
    if (split == SHEET_BLANK || rows->selection->n_tags == 0)
        return split != SHEET_BLANK;
    struct pack key = {0};
    if (!is_quick && split == SHEET_ROW)
        tags_pick(rows->tags, &rows->sheet->cells, tags);
    if (!is_quick && split == SHEET_ROW && rows->tags->groups) {
        struct cell *cell = &tags[rows->selection->n_times];
        sheet_decode(rows->sheet, cell->text, &key);
        cell->text = (struct text){key.data, key.size};
    }
    read_tags(rows, split == SHEET_ROW ? tags : NULL, origin);
    pack_fini(&key);
    return true;
}

static void keep_text(struct origin *origin, struct text record)
{
    append(&origin->text, record);
    origin->text_ends[origin->n_rows] = ++origin->text.size;
}

void rows_read(const struct rows *rows, struct source *source, size_t max_rows, int64_t deadline_ms,
               double *out, struct origin *origin)
{
    bool keeps_text = rows->sheet->options->keeps_text;
    origin->lines = reallocate(NULL, max_rows, sizeof *origin->lines);
    if (keeps_text)
        origin->text_ends = reallocate(NULL, max_rows, sizeof *origin->text_ends);
    while (origin->n_rows < max_rows && origin->text.size < MAX_KEPT_BYTES) {
        struct record record;
        if (!source_take_record(source, &record)) {
            /* A last line without a line end waits for the next batch, so that it is not sent if
             * Ctrl-C is what cut it short. */
            if (source_fill(source, deadline_ms))
                continue;
            break;
        }
        if (!read_row(rows, record.text, out, origin))
            continue;
        if (keeps_text)
            keep_text(origin, record.text);
        origin->lines[origin->n_rows++] = record.line;
        out += rows->selection->n;
    }
}
