#include "client/cli/input/delimited.h"

#include <csv.h>

#include "client/cli/memory.h"

struct splitting {
    struct cells *cells;
    bool by_spaces;
};

static void take_cell(void *data, size_t size, void *context)
{
    const struct splitting *splitting = context;
    if (data || !splitting->by_spaces)
        cells_add(splitting->cells, cells_keep(splitting->cells, (struct text){data, size}));
}

static int never(unsigned char c)
{
    (void)c;
    return 0;
}

void delimited_split(struct text record, char separator, struct cells *out)
{
    struct splitting splitting = {out, separator == ' '};
    struct csv_parser parser;
    csv_init(&parser, CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_term_func(&parser, never);
    if (splitting.by_spaces)
        csv_set_space_func(&parser, never);
    cells_reset(out, record.size + 1);
    if (csv_parse(&parser, record.data, record.size, take_cell, NULL, &splitting) != record.size)
        fail_out_of_memory();
    csv_fini(&parser, take_cell, NULL, &splitting);
    csv_free(&parser);
}
