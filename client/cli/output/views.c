#include "client/cli/output/views.h"

#include <inttypes.h>
#include <math.h>

#include "client/cli/memory.h"
#include "client/cli/output/table.h"

static void append_value(struct pack *out, const struct shoal_value *value);

static void append_members(struct pack *out, const struct shoal_value *value)
{
    for (size_t i = 0; i < value->size; i++) {
        append(out, text_of(i ? ", " : ""));
        if (value->kind == SHOAL_MAP) {
            append(out, text_of(value->entries[i].key));
            append(out, text_of(" = "));
        }
        append_value(out, value->kind == SHOAL_MAP ? &value->entries[i].value : &value->items[i]);
    }
}

static void append_value(struct pack *out, const struct shoal_value *value)
{
    char text[32] = "-";
    if (value->kind == SHOAL_BOOL)
        snprintf(text, sizeof text, "%s", value->boolean ? "yes" : "no");
    else if (value->kind == SHOAL_UINT)
        snprintf(text, sizeof text, "%" PRIu64, value->uint);
    else if (value->kind == SHOAL_INT || value->kind == SHOAL_REAL)
        snprintf(text, sizeof text, "%.15g", shoal_value_number(value));

    if (value->kind == SHOAL_TEXT)
        append(out, (struct text){value->text, value->size});
    else if ((value->kind == SHOAL_LIST || value->kind == SHOAL_MAP) && value->size > 0)
        append_members(out, value);
    else
        append(out, text_of(text));
}

/* The caller frees it. */
static char *in_words(const struct shoal_value *value)
{
    struct pack text = {0};
    append_value(&text, value);
    text_make_printable(text.data, text.size);
    return text.data;
}

static void print_line(const char *key, int key_width, const struct shoal_value *value)
{
    char *label = in_words(&(struct shoal_value){SHOAL_TEXT, strlen(key), .text = key});
    char *text = in_words(value);
    printf("%-*s%s\n", key_width, label, text);
    free(label);
    free(text);
}

static void print_entries(const struct shoal_value *map, int indent, int key_width)
{
    for (size_t i = 0; i < map->size; i++) {
        const struct shoal_entry *entry = &map->entries[i];
        bool nests = entry->value.kind == SHOAL_MAP && entry->value.size > 0;
        printf("%*s", indent, "");
        if (!nests) {
            print_line(entry->key, key_width - indent, &entry->value);
            continue;
        }
        print_line(entry->key, 0, &(struct shoal_value){SHOAL_TEXT, .text = ""});
        print_entries(&entry->value, indent + 2, key_width);
    }
}

static int widest_key(const struct shoal_value *map)
{
    int widest = 0;
    for (size_t i = 0; map->kind == SHOAL_MAP && i < map->size; i++) {
        int own = (int)strlen(map->entries[i].key);
        int inner = widest_key(&map->entries[i].value) + 2;
        widest = own > widest ? own : widest;
        widest = inner > widest ? inner : widest;
    }
    return widest;
}

void view_plain(const struct shoal_value *reply)
{
    if (reply->kind == SHOAL_MAP)
        print_entries(reply, 0, widest_key(reply) + 2);
    else
        print_line("", 0, reply);
}

static size_t length_of(const struct shoal_value *list)
{
    return list->kind == SHOAL_LIST ? list->size : 0;
}

static const struct shoal_value *item_of(const struct shoal_value *list, size_t i)
{
    static const struct shoal_value nil;
    return i < length_of(list) ? &list->items[i] : &nil;
}

/* Where in each item of a list its number is: under a key, else at an index, else the item. */
struct part {
    const char *key;
    bool is_indexed;
    size_t index;
};

static void add_numbers(struct table *table, const char *heading, const struct shoal_value *list,
                        size_t n, struct part part)
{
    double *numbers = allocate_zeroed(n, sizeof *numbers);
    for (size_t i = 0; i < n; i++) {
        const struct shoal_value *item = item_of(list, i);
        if (part.key)
            item = shoal_value_get(item, part.key);
        numbers[i] = shoal_value_number(part.is_indexed ? item_of(item, part.index) : item);
    }
    table_add_numbers(table, heading, numbers, n);
    free(numbers);
}

static void add_coordinates(struct table *table, const struct shoal_value *points,
                            const struct shoal_value *fields)
{
    for (size_t i = 0; i < length_of(item_of(points, 0)); i++) {
        char numbered[32];
        snprintf(numbered, sizeof numbered, "x%zu", i + 1);
        const struct shoal_value *field = item_of(fields, i);
        add_numbers(table, field->kind == SHOAL_TEXT ? field->text : numbered, points, points->size,
                    (struct part){.is_indexed = true, .index = i});
    }
}

static double number_at(const struct shoal_value *map, const char *key)
{
    return shoal_value_number(shoal_value_get(map, key));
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
    add_numbers(&table, "id", shoal_value_get(reply, "ids"), k, (struct part){0});
    add_numbers(&table, "weight", shoal_value_get(reply, "weights"), k, (struct part){0});
    add_numbers(&table, "radius", shoal_value_get(reply, "radii"), k, (struct part){0});
    add_coordinates(&table, centers, shoal_value_get(reply, "fields"));
    table_print(&table);

    double count = number_at(reply, "count");
    printf("\n%zu center%s of %.0f point%s, cost %.6g", k, plural(k), count,
           plural((uint64_t)count), number_at(reply, "cost"));
    if (!isnan(number_at(reply, "opening_cost")))
        printf(", opening cost %.6g", number_at(reply, "opening_cost"));
    printf(", revision %.0f\n", number_at(reply, "revision"));
}

void view_summary(const struct shoal_value *reply)
{
    const struct shoal_value *points = shoal_value_get(reply, "points");
    if (length_of(points) == 0) {
        puts("no facilities: the session has no points yet");
        return;
    }
    struct table table = {0};
    add_numbers(&table, "weight", shoal_value_get(reply, "weights"), points->size,
                (struct part){0});
    add_coordinates(&table, points, shoal_value_get(reply, "fields"));
    table_print(&table);
}

/* Adds `key` of each session, or of its options. */
static void add_words(struct table *table, const struct shoal_value *sessions, const char *key)
{
    table_add_column(table, key);
    for (size_t i = 0; i < sessions->size; i++) {
        const struct shoal_value *value = shoal_value_get(&sessions->items[i], key);
        if (value->kind == SHOAL_NIL)
            value = shoal_value_get(shoal_value_get(&sessions->items[i], "options"), key);
        char *text = in_words(value);
        table_add_cell(table, text);
        free(text);
    }
}

void view_list(const struct shoal_value *reply)
{
    static const char *const words[] = {"name", "method", "k"};
    static const char *const numbers[] = {"dims", "count", "rejected", "facilities", "bytes"};
    const struct shoal_value *sessions = shoal_value_get(reply, "sessions");
    if (length_of(sessions) == 0) {
        puts("no sessions");
        return;
    }
    struct table table = {0};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        add_words(&table, sessions, words[i]);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        add_numbers(&table, numbers[i], sessions, sessions->size, (struct part){.key = numbers[i]});
    table_print(&table);

    const struct shoal_value *next = shoal_value_get(reply, "next");
    if (next->kind == SHOAL_TEXT)
        note("there are more; go on with --after '%s'", next->text);
}

void view_drop(const struct shoal_value *reply)
{
    puts(reply->kind == SHOAL_BOOL && reply->boolean ? "dropped" : "there was no such session");
}
