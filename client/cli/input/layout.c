#include "client/cli/input/layout.h"

#include <inttypes.h>
#include <unistr.h>

#include "client/cli/input/delimited.h"
#include "client/cli/input/shape.h"
#include "client/cli/memory.h"

#define NO_RECORD SIZE_MAX

struct layout {
    struct sheet *sheet;
    struct sample sample;
    struct shape shape;
};

static const struct cells *split(const struct layout *layout, size_t record)
{
    struct cells *cells = &layout->sheet->cells;
    struct text text = layout->sample.records[record].text;
    if (strncmp(text.data, "# ", 2) == 0) /* NumPy writes its header as a comment */
        text = (struct text){text.data + 2, text.size - 2};
    delimited_split(text, layout->shape.separator, cells);
    return cells;
}

/* Whether most of the columns of numbers and dates have one in this record. */
static bool is_like_data(const struct layout *layout, size_t record)
{
    const struct cells *cells = split(layout, record);
    if (cells->n != layout->shape.width)
        return false;
    size_t n = 0;
    size_t alike = 0;
    size_t texts = 0;
    for (size_t i = 0; i < cells->n; i++) {
        enum cell_kind usual = layout->shape.kinds[i];
        if (usual != CELL_NUMBER && usual != CELL_DATE)
            continue;
        enum cell_kind kind = cell_kind(&cells->items[i]);
        n++;
        alike += kind == usual;
        texts += kind == CELL_TEXT;
    }
    /* A title such as "Station,12" is padded to the table's width, but has text out of place. */
    return 2 * alike > n || (alike > 0 && texts == 0 && cells_filled(cells) > 2);
}

/* pandas heads unnamed columns 0,1,2, after an empty cell if it writes its index. */
static bool is_numbered_header(const struct layout *layout, size_t record)
{
    const struct cells *cells = split(layout, record);
    size_t first = cells->items[0].text.size == 0;
    for (size_t i = first; i < cells->n; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i - first);
        if (!text_is(cells->items[i].text, number))
            return false;
    }
    return cells->n > 1 && (first == 1 || layout->shape.has_fractions);
}

/* 2 for a likely name; 1 for what may be a unit or a gap instead; 0 for data, or a repeat. */
static size_t rate_heading(const struct layout *layout, const struct cells *cells, size_t i)
{
    struct text name = cells->items[i].text;
    enum cell_kind kind = cell_kind(&cells->items[i]);
    if (name.size == 0 || (i > 0 && text_equal(name, cells->items[i - 1].text)) ||
        kind == CELL_NUMBER || (kind == CELL_DATE && layout->shape.kinds[i] == CELL_DATE))
        return 0;
    return kind == CELL_GAP || strchr("[(", *name.data) ? 1 : 2;
}

/* How well a record would do as the header: 0 for not at all. */
static size_t rate_header(const struct layout *layout, size_t record)
{
    const struct cells *cells = split(layout, record);
    size_t width = layout->shape.width;
    size_t filled = cells_filled(cells);
    if (cells->n + 1 < width || filled > width)
        return 0;
    size_t names = 0;
    size_t rating = 0;
    for (size_t i = 0; i < filled; i++) {
        size_t own = rate_heading(layout, cells, i);
        names += own > 0;
        rating += own;
    }
    return 2 * names >= width ? rating : 0;
}

/* Of two equals, the upper is a title if it stands apart or has one cell. Otherwise the lower holds
 * units. */
static size_t find_header(const struct layout *layout, size_t first_data)
{
    size_t best = NO_RECORD;
    size_t best_rating = 0;
    const struct record *records = layout->sample.records;
    for (size_t record = 0; record < first_data; record++) {
        size_t rating = rate_header(layout, record);
        bool wins_tie = best != NO_RECORD &&
                        (layout->shape.width == 1 || records[record].line > records[best].line + 1);
        if (rating > best_rating || (rating == best_rating && wins_tie)) {
            best = record;
            best_rating = rating;
        }
    }
    return best;
}

_Noreturn static void fail_on_header(const struct layout *layout, size_t record)
{
    size_t n = split(layout, record)->n;
    fail("%s: line %" PRIu64 " has %zu heading%s, but the rows have %zu cells; give --header LINE, "
         "or --header 0 for none%s",
         layout->sheet->name, layout->sample.records[record].line, n, plural(n),
         layout->shape.width,
         layout->shape.separator == ',' ? ", or --separator ';' if the commas are decimal" : "");
}

/* Words just above the rows are a header that does not fit, unless they could be a title. */
static void check_no_header(const struct layout *layout, size_t record)
{
    const struct cells *cells = split(layout, record);
    for (size_t i = 0; i < cells->n; i++)
        if (cell_kind(&cells->items[i]) != CELL_TEXT)
            return;
    if (cells->n > 1 && *layout->sample.records[record].text.data != '#')
        fail_on_header(layout, record);
}

/* R leaves the heading of its row names out, so its header is one cell short. */
static bool lacks_first_heading(const struct layout *layout, size_t header)
{
    const struct shape *shape = &layout->shape;
    const struct cells *cells = split(layout, header);
    bool rows_end_in_separator = shape->kinds[shape->width - 1] == CELL_GAP;
    if (cells->n + 1 != shape->width || (rows_end_in_separator && cells_filled(cells) == cells->n))
        return false;
    bool is_quoted = *layout->sample.records[header + 1].text.data == '"';
    if (shape->kinds[0] == CELL_NUMBER && !shape->starts_with_counter && !is_quoted)
        fail_on_header(layout, header);
    return true;
}

static void add_heading(const struct layout *layout, size_t header, struct text heading)
{
    struct sheet *sheet = layout->sheet;
    struct pack name = {0};
    sheet_decode(sheet, heading, &name);
    if (u8_check((const uint8_t *)name.data, name.size))
        fail("%s: the header on line %" PRIu64 " is not UTF-8; name its encoding, such as "
             "--encoding latin1",
             sheet->name, layout->sample.records[header].line);
    columns_add(&sheet->columns, (struct text){name.data, name.size});
    pack_fini(&name);
}

static void add_columns(const struct layout *layout, size_t header)
{
    struct columns *columns = &layout->sheet->columns;
    columns->are_named = header != NO_RECORD;
    if (columns->are_named) {
        if (lacks_first_heading(layout, header))
            columns_add(columns, text_of(""));
        const struct cells *cells = split(layout, header);
        for (size_t i = 0; i < cells->n && columns->n < layout->shape.width; i++)
            add_heading(layout, header, cells->items[i].text);
    }
    while (columns->n < layout->shape.width)
        columns_add(columns, text_of(""));
}

static size_t choose_header(const struct layout *layout, size_t first_data)
{
    const struct input_options *options = layout->sheet->options;
    if (options->has_header_line)
        return options->header_line ? 0 : NO_RECORD;
    size_t header = find_header(layout, first_data);
    if (header == NO_RECORD && is_numbered_header(layout, first_data))
        return first_data;
    if (header == NO_RECORD && first_data > 0)
        check_no_header(layout, first_data - 1);
    return header;
}

static void tell_titles(const struct layout *layout, size_t top)
{
    if (top > 0 && !layout->sheet->options->header_line)
        note("skipped %zu line%s above the table, which starts on line %" PRIu64, top, plural(top),
             layout->sample.records[top].line);
}

static void settle(const struct layout *layout)
{
    struct sheet *sheet = layout->sheet;
    size_t first_data = sheet->options->header_line ? 1 : 0;
    while (first_data < layout->sample.n && !is_like_data(layout, first_data))
        first_data++;
    if (first_data >= layout->sample.n)
        return;
    size_t header = choose_header(layout, first_data);
    add_columns(layout, header);

    size_t top = header == NO_RECORD ? first_data : header;
    tell_titles(layout, top);
    sheet->first_line = layout->sample.records[top].line + (header != NO_RECORD);
    sheet->separator = layout->shape.separator;
    sheet->min_cells = layout->shape.width;
    while (layout->shape.kinds[sheet->min_cells - 1] == CELL_GAP)
        sheet->min_cells--;
}

void layout_find_columns(struct sheet *sheet, struct sample sample)
{
    const struct input_options *options = sheet->options;
    sample = sample_from_line(sample, options->header_line);
    if (options->header_line && sample.n && sample.records->line != options->header_line)
        fail("%s: line %" PRIu64 " is empty, so it cannot be the header", sheet->name,
             options->header_line);
    struct layout layout = {sheet, sample, shape_find(sample, options->separator)};
    if (layout.shape.width > 0)
        settle(&layout);
    free(layout.shape.kinds);
}
