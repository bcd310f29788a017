#include "sessions/columns.h"

#include <math.h>
#include <stdlib.h>

#include "base/failure.h"
#include "engine/base/rows.h"
#include "proto/array.h"
#include "proto/limits.h"

static bool read_number(const msgpack_object *value, double *out)
{
    msgpack_timestamp time;
    if (!msgpack_object_to_timestamp(value, &time))
        return value_number(value, out);
    *out = (double)time.tv_sec + 1e-9 * time.tv_nsec;
    return true;
}

int numbers_read(const msgpack_object *value, enum option_id option, size_t n, double *out,
                 struct error *error)
{
    double number;
    msgpack_object_array list = {0};
    struct array array = {0};
    if (read_number(value, &number)) {
        for (size_t i = 0; i < n; i++)
            out[i] = number;
        return 0;
    }
    if (!value_list(value, &list) && !array_is_packed(value))
        return error_set(error, SHOAL_EINVALID, "%s must be a number, a list or a packed array",
                         option_name(option));
    if (array_is_packed(value) && array_parse(value, &array, error) < 0)
        return error->code;
    size_t length = list.size + array.rows * array.columns;
    if (length != n)
        return error_set(error, SHOAL_EINVALID, "%s has %zu values, but needs %zu",
                         option_name(option), length, n);
    array_to_doubles(&array, out);
    for (size_t i = 0; i < list.size; i++)
        if (!read_number(&list.ptr[i], &out[i]))
            out[i] = NAN;
    return 0;
}

static double *filled(size_t n, double value)
{
    double *numbers = malloc((n + 1) * sizeof *numbers);
    for (size_t i = 0; numbers && i <= n; i++)
        numbers[i] = value;
    return numbers;
}

static bool is_positive(double value)
{
    return value >= 1 / ROWS_MAX_MAGNITUDE && value <= ROWS_MAX_MAGNITUDE;
}

/* An option with an entry for each field, in a list or in a map by name. */
struct per_field {
    struct columns *columns;
    uint32_t dims; /* while it is 0, entries are read into one spare slot */
    const struct fields *fields;
    enum option_id option;
    const char *entry_rule;
    bool (*read)(struct columns *columns, uint32_t dim, const msgpack_object *entry);
};

static int read_entry(const struct per_field *how, uint32_t dim, const msgpack_object *entry,
                      struct error *error)
{
    if (value_is_nil(entry) || how->read(how->columns, how->dims ? dim : 0, entry))
        return 0;
    return error_set(error, SHOAL_EINVALID, "%s must give each field %s", option_name(how->option),
                     how->entry_rule);
}

static int read_named(const struct per_field *how, const msgpack_object_kv *entry,
                      struct error *error)
{
    struct text name = {0};
    int dim = value_text(&entry->key, &name) ? fields_find(how->fields, name) : -1;
    if (dim < 0 && (how->dims > 0 || !name_is_valid(name)))
        return error_set(error, SHOAL_EINVALID, "%s names \"%.*s\", which is not among the fields",
                         option_name(how->option), TEXT_ARGS(name));
    return read_entry(how, (uint32_t)dim, &entry->val, error);
}

static int read_per_field(const struct per_field *how, const msgpack_object *value,
                          struct error *error)
{
    msgpack_object_array list = {0};
    msgpack_object_map map = {0};
    if (!value_map(value, &map) && !value_list(value, &list))
        return error_set(error, SHOAL_EINVALID, "%s must be %sa list, or a map by field name",
                         option_name(how->option),
                         how->option == OPTION_SCALE ? "\"none\", \"standard\", " : "");
    if (list.size > 0 && how->dims > 0 && list.size != how->dims)
        return error_set(error, SHOAL_EINVALID, "%s has %u entries, but points have %u dimensions",
                         option_name(how->option), list.size, how->dims);
    int status = 0;
    for (uint32_t i = 0; status == 0 && i < list.size; i++)
        status = read_entry(how, i, &list.ptr[i], error);
    for (uint32_t i = 0; status == 0 && i < map.size; i++)
        status = read_named(how, &map.ptr[i], error);
    return status;
}

static bool read_divisor(struct columns *columns, uint32_t dim, const msgpack_object *entry)
{
    double *divisor = &columns->divisors[dim];
    return value_number(entry, divisor) && *divisor >= 1e-30 && *divisor <= 1e30;
}

static int read_scale(struct per_field how, const msgpack_object *scale, struct error *error)
{
    how.option = OPTION_SCALE;
    how.entry_rule = "a divisor from 1e-30 to 1e30";
    how.read = read_divisor;
    how.columns->divisors = filled(how.dims, 1);
    return how.columns->divisors ? read_per_field(&how, scale, error) : error_no_memory(error);
}

/* Nil leaves an end open. */
static bool read_range(struct columns *columns, uint32_t dim, const msgpack_object *entry)
{
    msgpack_object_array pair;
    double min = -INFINITY;
    double max = INFINITY;
    if (!value_list(entry, &pair) || pair.size != 2 ||
        !(value_is_nil(&pair.ptr[0]) || value_number(&pair.ptr[0], &min)) ||
        !(value_is_nil(&pair.ptr[1]) || value_number(&pair.ptr[1], &max)))
        return false;
    columns->minima[dim] = min;
    columns->maxima[dim] = max;
    return min <= max;
}

static int read_ranges(struct per_field how, const msgpack_object *ranges, struct error *error)
{
    how.option = OPTION_RANGES;
    how.entry_rule = "[min, max], with min at most max";
    how.read = read_range;
    struct columns *columns = how.columns;
    columns->minima = filled(how.dims, -INFINITY);
    columns->maxima = filled(how.dims, INFINITY);
    if (!columns->minima || !columns->maxima)
        return error_no_memory(error);

    msgpack_object_array pair;
    bool one_for_all =
        value_list(ranges, &pair) && pair.size == 2 &&
        (value_number(&pair.ptr[0], &(double){0}) || value_number(&pair.ptr[1], &(double){0}));
    if (!one_for_all)
        return read_per_field(&how, ranges, error);
    int status = 0;
    for (uint32_t dim = 0; status == 0 && dim <= how.dims; dim++)
        status = read_entry(&how, dim, ranges, error);
    return status;
}

static struct array sites_shape(const msgpack_object *sites)
{
    struct array shape = {0};
    msgpack_object_array rows;
    msgpack_object_array first;
    if (value_list(sites, &rows) && rows.size > 0 && value_list(&rows.ptr[0], &first))
        return (struct array){.rows = rows.size, .columns = first.size};
    if (array_parse(sites, &shape, &(struct error){0}) < 0 || shape.rank != 2)
        return (struct array){0};
    return shape;
}

size_t sites_width(const msgpack_object *sites)
{
    return sites_shape(sites).columns;
}

static bool read_site_rows(const msgpack_object *sites, struct array shape, double *out)
{
    msgpack_object_array rows = {0};
    if (!value_list(sites, &rows))
        array_to_doubles(&shape, out);
    for (size_t i = 0; i < rows.size; i++)
        if (rows.ptr[i].type != MSGPACK_OBJECT_ARRAY ||
            numbers_read(&rows.ptr[i], OPTION_SITES, shape.columns, out + i * shape.columns,
                         &(struct error){0}) < 0)
            return false;
    return rows_count_valid((struct rows){out, SCALAR_F64, (uint32_t)shape.columns, shape.rows}) ==
           shape.rows;
}

static int read_sites(struct columns *columns, const struct options *options, uint32_t dims,
                      struct error *error)
{
    const msgpack_object *sites = option_get(options, OPTION_SITES);
    const msgpack_object *costs = option_get(options, OPTION_SITE_COSTS);
    struct array shape = sites_shape(sites);
    bool fits = shape.rows > 0 && shape.rows <= LIMIT_CAPACITY && dims > 0 &&
                shape.columns == dims && shape.rows * dims <= LIMIT_FRAME_VALUES;
    if (fits) {
        columns->n_sites = (uint32_t)shape.rows;
        columns->sites = filled(shape.rows * dims, 0);
        columns->site_costs = filled(shape.rows, option_number(options, OPTION_FACILITY_COST, 0));
        if (!columns->sites || !columns->site_costs)
            return error_no_memory(error);
    }
    if (!fits || !read_site_rows(sites, shape, columns->sites))
        return error_set(error, SHOAL_EINVALID,
                         "sites must be 1 to %u rows of finite numbers, each as wide as a point",
                         LIMIT_CAPACITY);
    if (costs && numbers_read(costs, OPTION_SITE_COSTS, shape.rows, columns->site_costs, error) < 0)
        return error->code;
    for (size_t i = 0; i < shape.rows; i++)
        if (!is_positive(columns->site_costs[i]))
            return error_set(error, SHOAL_EINVALID,
                             "site %zu needs a cost from 1e-100 to 1e100 in site_costs", i);
    return 0;
}

int columns_init(struct columns *columns, const struct options *options, uint32_t dims,
                 const struct fields *fields, struct error *error)
{
    *columns = (struct columns){0};
    const struct per_field how = {.columns = columns, .dims = dims, .fields = fields};
    const msgpack_object *scale = option_get(options, OPTION_SCALE);
    const msgpack_object *ranges = option_get(options, OPTION_RANGES);
    int status = 0;
    if (scale && option_choice(options, OPTION_SCALE, UINT32_MAX) == UINT32_MAX)
        status = read_scale(how, scale, error);
    if (status == 0 && ranges)
        status = read_ranges(how, ranges, error);
    if (status == 0 && (options->given & (OPT(SITES) | OPT(SITE_COSTS))))
        status = read_sites(columns, options, dims, error);
    return status;
}

void columns_fini(struct columns *columns)
{
    free(columns->divisors);
    free(columns->minima);
    free(columns->maxima);
    free(columns->sites);
    free(columns->site_costs);
}
