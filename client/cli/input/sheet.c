#include "client/cli/input/sheet.h"

#include <ctype.h>
#include <math.h>
#include <uniconv.h>

#include "client/cli/input/delimited.h"
#include "client/cli/input/jsonl.h"
#include "client/cli/input/layout.h"
#include "client/cli/input/survey.h"
#include "client/cli/memory.h"
#include "client/lib/clock.h"

#define SAMPLE_BYTES (1U << 20)
#define SAMPLE_RECORDS 5000
#define SAMPLE_WAIT_MS 60 /* for a slow pipe, once it has begun */

static const double usual_marks[] = {-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999};

static void set_marks(struct sheet *sheet, struct shoal_names given)
{
    if (given.n > SHEET_MAX_MARKS)
        fail_usage("--missing takes at most %d numbers", SHEET_MAX_MARKS);
    if (given.n == 0) {
        memcpy(sheet->marks, usual_marks, sizeof usual_marks);
        sheet->n_marks = sizeof usual_marks / sizeof *usual_marks;
    }
    for (size_t i = 0; i < given.n && strcmp(given.items[i], "none") != 0; i++)
        if (!number_parse(text_of(given.items[i]), (struct number_style){'.', false},
                          &sheet->marks[sheet->n_marks++]))
            fail_usage("--missing takes numbers or \"none\", not \"%s\"", given.items[i]);
    sheet->highest_mark = -INFINITY;
    for (size_t i = 0; i < sheet->n_marks; i++)
        sheet->highest_mark = fmax(sheet->highest_mark, sheet->marks[i]);
}

bool sheet_is_mark(const struct sheet *sheet, const struct column *column, double value)
{
    /* Unless the user named it, a mark is a reading in a column whose readings come near it. */
    if (sheet->options->missing.n == 0 && column->trend.lowest < value / 2)
        return false;
    for (size_t i = 0; i < sheet->n_marks; i++)
        if (value == sheet->marks[i])
            return true;
    return false;
}

bool sheet_is_totals(struct text record)
{
    static const char *const words[] = {"total",       "totals", "subtotal", "sum",
                                        "grand total", "summe",  "gesamt",   NULL};
    const char *start = record.data + (*record.data == '"');
    return isalpha((uint8_t)*start) &&
           is_one_of(trim_spaces((struct text){start, strcspn(start, "\":,;\t|\r\n")}), words);
}

void sheet_decode(const struct sheet *sheet, struct text text, struct pack *out)
{
    const char *encoding = sheet->options->encoding;
    if (!encoding || text.size == 0) {
        append(out, text);
        return;
    }
    size_t size = 0;
    uint8_t *decoded = u8_conv_from_encoding(encoding, iconveh_question_mark, text.data, text.size,
                                             NULL, NULL, &size);
    if (!decoded)
        fail("cannot read %s as \"%s\"; `iconv -l` lists the encodings", sheet->name, encoding);
    append(out, (struct text){(const char *)decoded, size});
    free(decoded);
}

/* A code fence counts too, for text that was pasted with it. */
static bool is_comment(struct text record)
{
    return strncmp(record.data, "# ", 2) == 0 || strncmp(record.data, "//", 2) == 0 ||
           strncmp(record.data, "```", 3) == 0;
}

/* As where files were joined. The rows behind it would be read into the wrong columns. */
static bool is_reordered_header(const struct columns *columns, const struct cells *cells)
{
    for (size_t i = 0; i < cells->n; i++)
        if (!columns->are_named || cell_kind(&cells->items[i]) == CELL_NUMBER)
            return false;
    size_t named = 0;
    size_t moved = 0;
    for (size_t i = 0; i < cells->n; i++) {
        struct text heading = trim_spaces(cells->items[i].text);
        for (size_t j = 0; heading.size > 0 && j < columns->n; j++) {
            bool same = text_is(heading, columns->items[j].name);
            named += same;
            moved += same && j != i;
        }
    }
    return named >= 2 && moved >= 2;
}

static enum sheet_split split_delimited(struct sheet *sheet, struct text record)
{
    struct cells *cells = &sheet->cells;
    size_t width = sheet->columns.n;
    delimited_split(record, sheet->separator, cells);
    size_t filled = cells_filled(cells);
    if (filled == 0)
        return SHEET_BLANK;
    if (is_reordered_header(&sheet->columns, cells))
        fail("%s: a later header has the columns in another order: \"%.*s\"; give each part as a "
             "file of its own",
             sheet->name, TEXT_ARGS(record));
    if (filled > width || cells->n < sheet->min_cells) {
        snprintf(sheet->fault, sizeof sheet->fault, "it has %zu cell%s, not %zu", cells->n,
                 plural(cells->n), width);
        return SHEET_FAULT;
    }
    if (sheet->skips_totals && sheet_is_totals(record)) {
        snprintf(sheet->fault, sizeof sheet->fault, "it is a row of totals");
        return SHEET_FAULT;
    }
    while (cells->n < width)
        cells_add(cells, (struct cell){0});
    return SHEET_ROW;
}

enum sheet_split sheet_split(struct sheet *sheet, struct text record)
{
    if (trim_spaces(record).size == 0 || is_comment(record))
        return SHEET_BLANK;
    return sheet->separator ? split_delimited(sheet, record) : jsonl_split(sheet, record);
}

/* Takes a copy of the source, so that nothing is consumed. */
static struct sample take_sample(struct source source, struct record *records)
{
    size_t n = 0;
    while (n < SAMPLE_RECORDS && source_take_record(&source, &records[n]))
        n += trim_spaces(records[n].text).size > 0;
    return (struct sample){records, n};
}

static bool is_jsonl(struct sample sample)
{
    for (size_t i = 0; i < sample.n; i++)
        if (!is_comment(sample.records[i].text))
            return jsonl_starts(trim_spaces(sample.records[i].text));
    return false;
}

/* False if the bytes read so far hold no row. */
static bool study(struct sheet *sheet, struct source *source, struct record *records)
{
    source->has_quotes = false;
    struct sample sample = take_sample(*source, records);
    if (is_jsonl(sample)) {
        jsonl_find_columns(sheet, sample);
    } else {
        source->has_quotes = true;
        sample = take_sample(*source, records);
        layout_find_columns(sheet, sample);
    }
    if (sheet->columns.n == 0)
        return false;
    survey_columns(sheet, sample_from_line(sample, sheet->first_line));
    return true;
}

void sheet_init(struct sheet *sheet, struct source *source, const struct input_options *options)
{
    *sheet = (struct sheet){.options = options, .name = source->name};
    set_marks(sheet, options->missing);
    struct record *records = allocate_zeroed(SAMPLE_RECORDS, sizeof *records);
    size_t wanted = SAMPLE_BYTES;
    for (;;) {
        bool is_full = source_fill_to(source, wanted, clock_now_ms() + SAMPLE_WAIT_MS);
        if (study(sheet, source, records))
            break;
        if (source->ended || (is_full && source->at + strcspn(source->at, "\r\n") < source->end))
            fail("%s: found no row of numbers; expected CSV, JSON Lines or .npy", source->name);
        source_fill(source, SOURCE_FOREVER);
        wanted *= is_full ? 2 : 1;
    }
    while (source->lines_taken + 1 < sheet->first_line && source_take_record(source, records))
        continue;
    free(records);
}

void sheet_fini(struct sheet *sheet)
{
    columns_fini(&sheet->columns);
    cells_fini(&sheet->cells);
    json_decref(sheet->keys);
}
