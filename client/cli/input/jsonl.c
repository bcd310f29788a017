#include "client/cli/input/jsonl.h"

#include <ctype.h>
#include <inttypes.h>

#include "client/cli/memory.h"
#include "proto/limits.h"

struct walk {
    struct sheet *sheet;
    void (*visit)(struct sheet *sheet, const char *path, const json_t *value);
    char path[4 * LIMIT_NAME_BYTES];
};

static void walk_value(struct walk *walk, size_t path_size, json_t *value);

static void walk_into(struct walk *walk, size_t path_size, const char *key, json_t *value)
{
    if (path_size + strlen(key) + 2 > sizeof walk->path)
        return;
    if (path_size > 0)
        walk->path[path_size++] = '.';
    walk_value(walk, (size_t)(stpcpy(walk->path + path_size, key) - walk->path), value);
}

static void walk_value(struct walk *walk, size_t path_size, json_t *value)
{
    if (json_is_object(value)) {
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            walk_into(walk, path_size, json_object_iter_key(at), json_object_iter_value(at));
    } else if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++) {
            char number[24];
            snprintf(number, sizeof number, "%zu", i + 1);
            walk_into(walk, path_size, number, json_array_get(value, i));
        }
    } else {
        walk->visit(walk->sheet, walk->path, value);
    }
}

static void visit_leaves(struct sheet *sheet, json_t *row,
                         void (*visit)(struct sheet *, const char *, const json_t *))
{
    struct walk walk;
    walk.sheet = sheet;
    walk.visit = visit;
    walk_value(&walk, 0, row);
}

static json_t *load(struct text record, json_error_t *error)
{
    return json_loadb(record.data, record.size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, error);
}

bool jsonl_starts(struct text line)
{
    /* A heading may start with a bracket too: "[s],[m]". */
    return *line.data == '{' || (*line.data == '[' && !isalpha((uint8_t)line.data[1]));
}

static void add_column(struct sheet *sheet, const char *path, const json_t *value)
{
    (void)value;
    if (json_object_get(sheet->keys, path))
        return;
    if (sheet->columns.n == 2 * LIMIT_DIMS)
        fail("%s has over %d different keys; expected one row a line", sheet->name, 2 * LIMIT_DIMS);
    if (json_object_set_new(sheet->keys, path, json_integer((json_int_t)sheet->columns.n)) != 0)
        fail_out_of_memory();
    columns_add(&sheet->columns, text_of(sheet->columns.are_named ? path : ""));
}

/* Whether this first line opens a list of rows, or a value that is spread over lines. */
static bool opens_document(struct text line)
{
    const char *next = line.data + 1 + strspn(line.data + 1, " \t");
    return next >= line.data + line.size || (*line.data == '[' && (*next == '{' || *next == '['));
}

void jsonl_find_columns(struct sheet *sheet, struct sample sample)
{
    sheet->separator = 0;
    sheet->first_line = 1;
    if (!sheet->keys)
        sheet->keys = must(json_object());
    json_error_t error;
    for (size_t i = 0; i < sample.n; i++) {
        struct text line = trim_spaces(sample.records[i].text);
        if (sheet->columns.n == 0 && jsonl_starts(line) && opens_document(line))
            fail("%s is one JSON document, not one row a line; pipe it through `jq -c '.[]'`",
                 sheet->name);
        json_t *row = load(line, &error);
        if (sheet->columns.n == 0)
            sheet->columns.are_named = json_is_object(row);
        if (row)
            visit_leaves(sheet, row, add_column);
        else if (sheet->columns.n == 0 && i > 0 && i + 1 == sample.n && jsonl_starts(line))
            fail("%s: no line is JSON; line %" PRIu64 ": %s", sheet->name, sample.records[i].line,
                 error.text);
        json_decref(row);
    }
}

static void fill_cell(struct sheet *sheet, const char *path, const json_t *value)
{
    const json_t *column = json_object_get(sheet->keys, path);
    if (!column)
        return;
    struct cell *cell = &sheet->cells.items[json_integer_value(column)];
    if (json_is_number(value))
        *cell = (struct cell){.is_number = true, .number = json_number_value(value)};
    else if (json_is_string(value))
        *cell = cells_keep(&sheet->cells,
                           (struct text){json_string_value(value), json_string_length(value)});
    else if (json_is_boolean(value))
        cell->text = text_of(json_is_true(value) ? "true" : "false");
}

enum sheet_split jsonl_split(struct sheet *sheet, struct text record)
{
    json_error_t error;
    json_t *row = load(record, &error);
    if (!row) {
        snprintf(sheet->fault, sizeof sheet->fault, "it is not JSON: %s", error.text);
        return SHEET_FAULT;
    }
    cells_reset(&sheet->cells, record.size);
    for (size_t i = 0; i < sheet->columns.n; i++)
        cells_add(&sheet->cells, (struct cell){0});
    visit_leaves(sheet, row, fill_cell);
    size_t n_items = json_array_size(row);
    json_decref(row);
    if (n_items <= sheet->columns.n)
        return SHEET_ROW;
    snprintf(sheet->fault, sizeof sheet->fault, "it has %zu items, not %zu", n_items,
             sheet->columns.n);
    return SHEET_FAULT;
}
