#include "client/cli/input/cell.h"

#include <ctype.h>

#include "client/cli/memory.h"
#include "client/cli/names.h"

void cells_reset(struct cells *cells, size_t size)
{
    /* Cells point into the storage, so it must not move while they are added. */
    cells->storage.size = 0;
    must(pack_extend(&cells->storage, size));
    cells->storage.size = 0;
    cells->n = 0;
}

void cells_add(struct cells *cells, struct cell cell)
{
    if (cells->n == cells->capacity) {
        cells->capacity = 2 * cells->capacity + 16;
        cells->items = reallocate(cells->items, cells->capacity, sizeof cell);
    }
    cells->items[cells->n++] = cell;
}

struct cell cells_keep(struct cells *cells, struct text text)
{
    const char *copy = cells->storage.data + cells->storage.size;
    pack_raw(&cells->storage, text.data, text.size);
    return (struct cell){.text = trim_spaces((struct text){copy, text.size})};
}

size_t cells_filled(const struct cells *cells)
{
    size_t n = cells->n;
    while (n > 0 && cells->items[n - 1].text.size == 0 && !cells->items[n - 1].is_number)
        n--;
    return n;
}

void cells_fini(struct cells *cells)
{
    free(cells->items);
    pack_fini(&cells->storage);
}

struct text trim_spaces(struct text text)
{
    while (text.size && isblank((uint8_t)text.data[0]))
        text = (struct text){text.data + 1, text.size - 1};
    while (text.size && isblank((uint8_t)text.data[text.size - 1]))
        text.size--;
    return text;
}

bool cell_number(const struct cell *cell, struct number_style style, double *out)
{
    *out = cell->number;
    return cell->is_number || number_parse(cell->text, style, out);
}

static bool is_gap(struct text text)
{
    static const char *const words[] = {"na",   "n/a", "nan", "-nan", "null", "none", "nil", "n.a.",
                                        "#n/a", "\\n", "?",   "-",    "--",   "---",  ".",   NULL};
    return text.size == 0 || is_one_of(text, words);
}

/* Such as 2024-01-31, 31 Jan 2024, 14:19 or 0100 UTC. */
static bool is_date(struct text text)
{
    size_t digits = 0;
    size_t marks = 0;
    for (size_t i = 0; i < text.size; i++) {
        digits += isdigit((uint8_t)text.data[i]) != 0;
        marks += text.data[i] == ':' ? 2 : strchr("-/. ", text.data[i]) != NULL;
    }
    return 2 * digits >= text.size && (marks >= 2 || memmem(text.data, text.size, "UTC", 3));
}

enum cell_kind cell_kind(const struct cell *cell)
{
    double number;
    if (cell_number(cell, (struct number_style){'.', true}, &number) ||
        cell_number(cell, (struct number_style){',', true}, &number))
        return CELL_NUMBER;
    if (is_gap(cell->text))
        return CELL_GAP;
    return is_date(cell->text) ? CELL_DATE : CELL_TEXT;
}
