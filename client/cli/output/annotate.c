#include "client/cli/output/annotate.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "client/cli/input/delimited.h"
#include "client/cli/output/digits.h"
#include "client/cli/output/json.h"

void annotator_init(struct annotator *annotator, struct input *input)
{
    *annotator = (struct annotator){.separator = ',', .decimal = '.'};
    if (input->is_npy)
        return;
    struct sheet *sheet = &input->sheet;
    annotator->sheet = sheet;
    annotator->separator = sheet->separator;
    if (sheet->separator != ',')
        annotator->decimal = sheet->columns.items[input->selection.columns[0]].style.decimal;
}

void annotator_fini(struct annotator *annotator)
{
    names_fini(&annotator->headings);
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
}

/* Takes `heading`. */
static void add_heading(struct names *headings, char *heading)
{
    names_add(headings, text_of(heading));
    free(heading);
}

static char *field_name(struct details details, size_t dim)
{
    return details.fields.n ? format_string("%s", details.fields.items[dim])
                            : format_string("x%zu", dim + 1);
}

static void list_headings(struct annotator *annotator, struct details details, const char *prefix)
{
    struct names *headings = &annotator->headings;
    names_fini(headings);
    add_heading(headings, format_string("%slabel", prefix));
    if (annotator->has_names)
        add_heading(headings, format_string("%slabel_name", prefix));
    add_heading(headings, format_string("%sdistance", prefix));
    add_heading(headings, format_string("%sscore", prefix));
    for (size_t rank = 2; rank <= details.top; rank++) {
        add_heading(headings, format_string("%slabel_%zu", prefix, rank));
        add_heading(headings, format_string("%sdistance_%zu", prefix, rank));
    }
    for (size_t dim = 0; dim < details.n_shares; dim++) {
        char *field = field_name(details, dim);
        add_heading(headings, format_string("%sshare_%s", prefix, field));
        free(field);
    }
}

static bool has_heading_already(const struct annotator *annotator)
{
    for (size_t i = 0; annotator->sheet && i < annotator->sheet->columns.n; i++)
        for (size_t j = 0; j < annotator->headings.n; j++)
            if (strcasecmp(annotator->sheet->columns.items[i].name, annotator->headings.items[j]) ==
                0)
                return true;
    return false;
}

static void begin(struct annotator *annotator, const struct labelling *first)
{
    const struct sheet *sheet = annotator->sheet;
    struct names *headings = &annotator->headings;
    annotator->has_names = first->names != NULL;
    list_headings(annotator, first->details, "");
    if (has_heading_already(annotator))
        list_headings(annotator, first->details, "shoal_");
    for (size_t i = 0; !annotator->separator && i < headings->n; i++) {
        char *key = json_quote(headings->items[i]);
        free(headings->items[i]);
        headings->items[i] = key;
    }
    if (sheet && (!sheet->separator || !sheet->columns.are_named))
        return;
    for (size_t i = 0; sheet && i < sheet->columns.n; i++) {
        write_cell(annotator,
                   sheet->columns.items[i].is_nameless ? "" : sheet->columns.items[i].name);
        putchar_unlocked(annotator->separator);
    }
    for (size_t i = 0; i < headings->n; i++) {
        write_cell(annotator, headings->items[i]);
        putchar_unlocked(i + 1 < headings->n ? annotator->separator : '\n');
    }
}

/* Writes what comes before the next of a row's new cells. */
static void start_cell(struct annotator *annotator)
{
    size_t which = annotator->n_written++;
    if (which > 0 && annotator->separator)
        putchar_unlocked(annotator->separator);
    else if (which > 0)
        fputs_unlocked(", ", stdout);
    if (annotator->is_object) {
        fputs_unlocked(annotator->headings.items[which], stdout);
        fputs_unlocked(": ", stdout);
    }
}

static void write_label(struct annotator *annotator, int64_t label)
{
    char text[DIGITS_BYTES];
    start_cell(annotator);
    fwrite_unlocked(text, 1, (size_t)(digits_of_integer(text, label) - text), stdout);
}

static void write_number(struct annotator *annotator, double number)
{
    char text[DIGITS_BYTES];
    start_cell(annotator);
    if (!annotator->separator && !isfinite(number))
        fputs_unlocked("null", stdout);
    else if (!isnan(number) || annotator->separator == ' ')
        fwrite_unlocked(text, 1, (size_t)(digits_of_real(text, number, annotator->decimal) - text),
                        stdout);
}

static void write_name(struct annotator *annotator, const char *name)
{
    start_cell(annotator);
    if (annotator->separator)
        write_cell(annotator, name ? name : "");
    else if (name)
        print_json_text(name);
    else
        fputs_unlocked("null", stdout);
}

static void write_new_cells(struct annotator *annotator, const struct labelling *labelling,
                            size_t row)
{
    const struct details details = labelling->details;
    annotator->n_written = 0;
    write_label(annotator, labelling->labels[row]);
    if (annotator->has_names)
        write_name(annotator, labelling->names ? labelling->names[row] : NULL);
    write_number(annotator, labelling->distances[row]);
    write_number(annotator, labelling->scores[row]);
    for (size_t i = 1; i < details.top; i++) {
        write_label(annotator, labelling->top_labels[row * details.top + i]);
        write_number(annotator, labelling->top_distances[row * details.top + i]);
    }
    for (size_t i = 0; i < details.n_shares; i++)
        write_number(annotator, round(1e4 * labelling->shares[row * details.n_shares + i]) / 1e4);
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
            decimal_scan(start, at, annotator->decimal, &number) != at)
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
    for (size_t i = 0; i < annotator->sheet->columns.n; i++) {
        write_cell(annotator, i < cells->n ? decode(annotator, cells->items[i].text) : "");
        putchar_unlocked(annotator->separator);
    }
}

/* The line is spliced rather than rebuilt, so that its numbers keep their spelling. A line that
 * is not JSON gives the new keys alone. */
static void open_json(struct annotator *annotator, struct text line, bool is_skipped)
{
    if (is_skipped && sheet_split(annotator->sheet, line) != SHEET_ROW)
        line = text_of("{}");
    annotator->is_object = *line.data != '[';
    line = trim_spaces((struct text){line.data, line.size - 1});
    printf("%s%s", decode(annotator, line), line.size > 1 ? ", " : "");
}

void annotator_write(struct annotator *annotator, const struct origin *origin,
                     const struct labelling *labelling)
{
    if (annotator->headings.n == 0)
        begin(annotator, labelling);
    for (size_t row = 0; row < origin->n_rows; row++) {
        if (!annotator->separator)
            open_json(annotator, trim_spaces(origin_text(origin, row)), labelling->labels[row] < 0);
        else if (annotator->sheet)
            write_cells(annotator, origin_text(origin, row));
        write_new_cells(annotator, labelling, row);
        if (!annotator->separator)
            putchar_unlocked(annotator->is_object ? '}' : ']');
        putchar_unlocked('\n');
    }
}
