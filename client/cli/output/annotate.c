#include "client/cli/output/annotate.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "client/cli/input/delimited.h"
#include "client/cli/memory.h"
#include "client/cli/output/json.h"

static const char *const new_names[] = {"label", "distance", "score", NULL};

void annotator_init(struct annotator *annotator, struct input *input)
{
    *annotator = (struct annotator){.separator = ',', .decimal = '.', .prefix = ""};
    if (input->is_npy)
        return;
    struct sheet *sheet = &input->sheet;
    annotator->sheet = sheet;
    annotator->separator = sheet->separator;
    if (sheet->separator != ',')
        annotator->decimal = sheet->columns.items[input->selection.columns[0]].style.decimal;
    for (size_t i = 0; i < sheet->columns.n; i++)
        if (is_one_of(text_of(sheet->columns.items[i].name), new_names))
            annotator->prefix = "shoal_";
}

void annotator_fini(struct annotator *annotator)
{
    cells_fini(&annotator->cells);
    pack_fini(&annotator->text);
}

/* Replaces what could act on a terminal; tabs and line feeds cannot. */
static void make_inert(struct pack *text)
{
    for (size_t at = 0; at < text->size;) {
        size_t size = strcspn(text->data + at, "\t\n");
        text_make_printable(text->data + at, size);
        at += size;
        if (at < text->size && text->data[at] == '\0')
            text->data[at] = '?';
        at++;
    }
}

static const char *decode(struct annotator *annotator, struct text text)
{
    annotator->text.size = 0;
    sheet_decode(annotator->sheet, text, &annotator->text);
    make_inert(&annotator->text);
    return annotator->text.data;
}

/* A spreadsheet would run it, unless an apostrophe comes first. */
static bool is_formula(const char *text)
{
    return *text && strchr("=+-@", *text) &&
           cell_kind(&(struct cell){.text = text_of(text)}) > CELL_NUMBER;
}

static void write_cell(const struct annotator *annotator, const char *text)
{
    const char specials[] = {annotator->separator, '"', '\n', '\0'};
    bool is_quoted = strpbrk(text, specials) || (!*text && annotator->separator == ' ');
    if (is_quoted)
        putchar_unlocked('"');
    if (is_formula(text))
        putchar_unlocked('\'');
    for (; *text; text++) {
        if (*text == '"')
            putchar_unlocked('"');
        putchar_unlocked(*text);
    }
    if (is_quoted)
        putchar_unlocked('"');
    putchar_unlocked(annotator->separator);
}

static void write_header(const struct annotator *annotator)
{
    const struct sheet *sheet = annotator->sheet;
    if (sheet && (!sheet->separator || !sheet->columns.are_named))
        return;
    for (size_t i = 0; sheet && i < sheet->columns.n; i++) {
        const struct column *column = &sheet->columns.items[i];
        write_cell(annotator, column->is_nameless ? "" : column->name);
    }
    for (const char *const *name = new_names; *name; name++)
        printf("%s%s%c", annotator->prefix, *name, name[1] ? annotator->separator : '\n');
}

static void write_number(const struct annotator *annotator, double number)
{
    char text[32] = "";
    if (!isnan(number) || annotator->separator == ' ')
        snprintf(text, sizeof text, "%.9g", number);
    char *point = strchr(text, '.');
    if (point)
        *point = annotator->decimal;
    putchar_unlocked(annotator->separator);
    fputs_unlocked(text, stdout);
}

/* Whether the record can be copied as it stands, which is several times as fast as rewriting it. */
static bool is_plain(const struct annotator *annotator, struct text record)
{
    const char *end = record.data + record.size;
    size_t n_cells = 0;
    for (const char *at = record.data; at <= end; at++, n_cells++) {
        const char *start = at;
        for (; at < end && *at != annotator->separator; at++)
            if (*at < ' ' || *at > '~' || *at == '"')
                return false;
        double number;
        if (at > start && !isalnum((uint8_t)*start) &&
            number_scan(start, at, annotator->decimal, &number) != at)
            return false;
    }
    return n_cells == annotator->sheet->columns.n && annotator->separator != ' ';
}

/* A row of the wrong width is cut or padded, so that the new cells stay under their headings. */
static void write_cells(struct annotator *annotator, struct text record)
{
    if (is_plain(annotator, record)) {
        fwrite_unlocked(record.data, 1, record.size, stdout);
        putchar_unlocked(annotator->separator);
        return;
    }
    struct cells *cells = &annotator->cells;
    delimited_split(record, annotator->separator, cells);
    for (size_t i = 0; i < annotator->sheet->columns.n; i++)
        write_cell(annotator, i < cells->n ? decode(annotator, cells->items[i].text) : "");
}

static void write_delimited(struct annotator *annotator, const struct origin *origin,
                            const struct shoal_outcome *outcome, size_t row)
{
    if (annotator->sheet)
        write_cells(annotator, origin_text(origin, row));
    printf("%" PRId64, outcome->labels[row]);
    write_number(annotator, outcome->distances[row]);
    write_number(annotator, outcome->scores[row]);
    putchar_unlocked('\n');
}

static void write_key(const struct annotator *annotator, bool is_list, size_t which)
{
    if (!is_list)
        printf("\"%s%s\": ", annotator->prefix, new_names[which]);
}

/* The line is spliced rather than rebuilt, so that its numbers keep their spelling. A line that
 * is not JSON gives the new keys alone. */
static void write_json(struct annotator *annotator, const struct origin *origin,
                       const struct shoal_outcome *outcome, size_t row)
{
    struct text line = trim_spaces(origin_text(origin, row));
    if (outcome->labels[row] < 0 && sheet_split(annotator->sheet, line) != SHEET_ROW)
        line = text_of("{}");
    bool is_list = *line.data == '[';
    line = trim_spaces((struct text){line.data, line.size - 1});
    printf("%s%s", decode(annotator, line), line.size > 1 ? ", " : "");
    write_key(annotator, is_list, 0);
    printf("%" PRId64 ", ", outcome->labels[row]);
    write_key(annotator, is_list, 1);
    print_json_number(stdout, outcome->distances[row]);
    fputs(", ", stdout);
    write_key(annotator, is_list, 2);
    print_json_number(stdout, outcome->scores[row]);
    puts(is_list ? "]" : "}");
}

void annotator_write(struct annotator *annotator, const struct origin *origin,
                     const struct shoal_outcome *outcome)
{
    if (!annotator->has_begun)
        write_header(annotator);
    annotator->has_begun = true;
    for (size_t row = 0; row < origin->n_rows; row++) {
        if (annotator->separator)
            write_delimited(annotator, origin, outcome, row);
        else
            write_json(annotator, origin, outcome, row);
    }
}
