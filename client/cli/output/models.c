/* Views of models and summaries. */
#include <math.h>
#include <stdio.h>

#include "client/cli/memory.h"
#include "client/cli/output/plain.h"
#include "client/cli/output/table.h"
#include "client/cli/output/views.h"

#define BAR_WIDTH 40

static void add_list(struct table *table, const char *heading, const struct shoal_value *list)
{
    size_t n = length_of(list);
    double *numbers = allocate_zeroed(n, sizeof *numbers);
    for (size_t i = 0; i < n; i++)
        numbers[i] = shoal_value_number(item_of(list, i));
    table_add_numbers(table, heading, numbers, n);
    free(numbers);
}

static void add_coordinates(struct table *table, const struct shoal_value *points,
                            const struct shoal_value *fields)
{
    size_t n = length_of(points);
    double *numbers = allocate_zeroed(n, sizeof *numbers);
    for (size_t dim = 0; dim < length_of(item_of(points, 0)); dim++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "x%zu", dim + 1);
        const char *field = text_in(item_of(fields, dim));
        for (size_t i = 0; i < n; i++)
            numbers[i] = shoal_value_number(item_of(item_of(points, i), dim));
        table_add_numbers(table, field ? field : numbered, numbers, n);
    }
    free(numbers);
}

static void add_names(struct table *table, const struct shoal_value *names)
{
    if (length_of(names))
        table_add_column(table, "name");
    for (size_t i = 0; i < length_of(names); i++) {
        const char *name = text_in(item_of(names, i));
        table_add_cell(table, name ? name : "-");
    }
}

static void print_examples(const struct shoal_value *reply)
{
    const struct shoal_value *examples = shoal_value_get(reply, "examples");
    size_t n = 0;
    for (size_t cluster = 0; cluster < length_of(examples); cluster++)
        n += length_of(item_of(examples, cluster));
    if (n == 0)
        return;
    struct shoal_value *ids = allocate_zeroed(3 * n, sizeof *ids);
    struct shoal_value *rows = ids + n;
    struct shoal_value *points = rows + n;
    for (size_t cluster = 0, at = 0; cluster < length_of(examples); cluster++) {
        for (size_t i = 0; i < length_of(item_of(examples, cluster)); i++, at++) {
            ids[at] = *item_of(shoal_value_get(reply, "ids"), cluster);
            rows[at] = *item_of(item_of(shoal_value_get(reply, "example_rows"), cluster), i);
            points[at] = *item_of(item_of(examples, cluster), i);
        }
    }
    const struct shoal_value columns[] = {list_value(ids, n), list_value(rows, n),
                                          list_value(points, n)};
    struct table table = {0};
    add_list(&table, "id", &columns[0]);
    add_list(&table, "row", &columns[1]);
    add_coordinates(&table, &columns[2], shoal_value_get(reply, "fields"));
    puts("\nexamples, the most typical first; rows count from 0");
    table_print(&table);
    free(ids);
}

void view_centers(const struct shoal_value *reply)
{
    const struct shoal_value *centers = shoal_value_get(reply, "centers");
    size_t k = length_of(centers);
    if (k == 0) {
        puts("no centers: the session has no points yet");
        return;
    }
    struct table table = {0};
    add_list(&table, "id", shoal_value_get(reply, "ids"));
    add_names(&table, shoal_value_get(reply, "names"));
    add_list(&table, "weight", shoal_value_get(reply, "weights"));
    add_list(&table, "radius", shoal_value_get(reply, "radii"));
    add_coordinates(&table, centers, shoal_value_get(reply, "fields"));
    table_print(&table);

    double count = number_at(reply, "count");
    printf("\n%zu center%s of %.0f point%s, cost %.6g", k, plural(k), count,
           plural((uint64_t)count), number_at(reply, "cost"));
    if (!isnan(number_at(reply, "opening_cost")))
        printf(", opening cost %.6g", number_at(reply, "opening_cost"));
    printf(", revision %.0f%s\n", number_at(reply, "revision"),
           is_true_at(reply, "pinned") ? ", pinned" : "");
    if (length_of(shoal_value_get(reply, "scale")))
        puts("radii and cost are in scaled units");
    print_examples(reply);
}

/* On a logarithmic scale, on which the knee of a curve shows best. */
static int bar_length(double cost, double lowest, double highest)
{
    if (!(cost > 0))
        return 0;
    if (!(highest > lowest))
        return BAR_WIDTH;
    return 1 + (int)((BAR_WIDTH - 1) * (log(cost) - log(lowest)) / (log(highest) - log(lowest)));
}

void view_curve(const struct shoal_value *reply)
{
    const struct shoal_value *costs = shoal_value_get(reply, "costs");
    if (length_of(costs) == 0) {
        puts("no curve: the session has no points yet");
        return;
    }
    double lowest = INFINITY;
    double highest = 0;
    for (size_t i = 0; i < costs->size; i++) {
        double cost = shoal_value_number(&costs->items[i]);
        lowest = cost > 0 ? fmin(lowest, cost) : lowest;
        highest = fmax(highest, cost);
    }
    printf("%2s  %10s  %5s  cost, on a log scale\n", "k", "cost", "saves");
    double previous = 0;
    for (size_t k = 1; k <= costs->size; k++) {
        double cost = shoal_value_number(&costs->items[k - 1]);
        char saving[16] = "";
        if (previous > 0)
            snprintf(saving, sizeof saving, "%.0f%%", 100 * (1 - cost / previous));
        printf("%2zu  %10.5g  %5s  ", k, cost, saving);
        for (int i = bar_length(cost, lowest, highest); i > 0; i--)
            putchar('#');
        puts((double)k == number_at(reply, "k") ? "  <- auto" : "");
        previous = cost;
    }
}

void view_summary(const struct shoal_value *reply)
{
    const struct shoal_value *points = shoal_value_get(reply, "points");
    if (length_of(points) == 0) {
        puts("no facilities: the session has no points yet");
        return;
    }
    struct table table = {0};
    add_list(&table, "weight", shoal_value_get(reply, "weights"));
    add_coordinates(&table, points, shoal_value_get(reply, "fields"));
    table_print(&table);
}

void view_pin(const struct shoal_value *reply)
{
    printf("pinned at revision %.0f\n", number_at(reply, "revision"));
}

void view_unpin(const struct shoal_value *reply)
{
    (void)reply;
    puts("unpinned: the model follows the stream");
}
