#include "client/cli/settings.h"

#include <inttypes.h>

#include "client/cli/input/input.h"

/* A misspelt field would otherwise go without its range or divisor. */
static void check_fields(const struct arguments *arguments, enum option_id id,
                         struct shoal_names fields)
{
    const struct shoal_value *map = &arguments->values[id];
    for (size_t i = 0; map->kind == SHOAL_MAP && fields.n && i < map->size; i++) {
        struct pack listed = {0};
        bool is_known = false;
        for (size_t j = 0; j < fields.n; j++) {
            is_known |= strcmp(fields.items[j], map->entries[i].key) == 0;
            append_item(&listed, fields.items[j]);
        }
        if (!is_known)
            fail("--%s: there is no field \"%s\"; the fields are: %s", option_table[id].name,
                 map->entries[i].key, listed.data);
        pack_fini(&listed);
    }
}

/* Arrays of values, growing. */
struct sites {
    struct pack numbers, costs;
};

static void add_number(struct pack *values, double number)
{
    const struct shoal_value value = real_value(number);
    memcpy(must(pack_extend(values, sizeof value)), &value, sizeof value);
}

static void read_sites(struct input *input, struct sites *sites)
{
    for (bool has_more = true; has_more;) {
        struct shoal_batch batch;
        struct origin origin;
        has_more = input_read(input, &batch, &origin);
        if (origin.n_faults)
            fail("%s: line %" PRIu64 ": %s", input->source.name, origin.lines[origin.faults[0].row],
                 origin.faults[0].reason);
        for (size_t i = 0; i < batch.n_points * batch.dims; i++)
            add_number(&sites->numbers, batch_number(&batch, i));
        for (size_t i = 0; batch.weights && i < batch.n_points; i++)
            add_number(&sites->costs, batch.weights[i]);
        origin_fini(&origin);
    }
    input_check_whole(input);
}

static void add_fields(struct settings *settings, struct shoal_names fields)
{
    struct shoal_value *names = pool_allocate(&settings->pool, fields.n, sizeof *names);
    for (size_t i = 0; i < fields.n; i++)
        names[i] = text_value(pool_keep(&settings->pool, strdup(fields.items[i])));
    server_options_add(&settings->options, "fields", list_value(names, fields.n));
}

static void add_sites(struct settings *settings, const struct input_options *file, bool has_shape)
{
    struct input *input = input_open(file);
    struct sites sites = {0};
    read_sites(input, &sites);
    size_t n = input->rows_read;
    size_t dims = input->selection.dims;
    if (n == 0)
        fail("%s has no sites", input->source.name);

    const struct shoal_value *numbers = pool_keep(&settings->pool, sites.numbers.data);
    struct shoal_value *rows = pool_allocate(&settings->pool, n, sizeof *rows);
    for (size_t i = 0; i < n; i++)
        rows[i] = list_value(numbers + i * dims, dims);
    server_options_add(&settings->options, "sites", list_value(rows, n));
    if (file->weights)
        server_options_add(&settings->options, "site_costs",
                           list_value(pool_keep(&settings->pool, sites.costs.data), n));
    struct shoal_names fields =
        file->fields.n ? file->fields : names_view(&input->selection.fields);
    if (!has_shape && fields.n)
        add_fields(settings, fields);
    input_close(input);
}

void settings_init(struct settings *settings, const struct arguments *arguments,
                   const struct selection *points)
{
    *settings = (struct settings){0};
    arguments_for_server(arguments, WITH_SETTINGS, &settings->options);
    struct shoal_names fields = names_view(&arguments->lists[OPTION_FIELDS]);
    if (points && fields.n == 0)
        fields = names_view(&points->fields);
    check_fields(arguments, OPTION_RANGES, fields);
    check_fields(arguments, OPTION_SCALE, fields);

    const struct input_options sites = {
        .path = arguments->values[OPTION_SITES].text,
        .weights = arguments->values[OPTION_SITE_COSTS].text,
        .fields = fields,
        .dims = points ? points->dims : arguments->values[OPTION_DIMS].uint,
    };
    if (sites.path)
        add_sites(settings, &sites, arguments_have(arguments, WITH_SHAPE));
}

void settings_fini(struct settings *settings)
{
    pool_fini(&settings->pool);
}
