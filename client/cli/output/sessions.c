/* Views of sessions. */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "client/cli/memory.h"
#include "client/cli/names.h"
#include "client/cli/output/plain.h"
#include "client/cli/output/table.h"
#include "client/cli/output/views.h"
#include "proto/duration.h"

#define WORDS(pool, ...) text_value(pool_keep(pool, format_string(__VA_ARGS__)))

static struct duration_text age_of(double unix_seconds)
{
    return duration_roughly((double)time(NULL) - unix_seconds);
}

static void append_range(struct pack *out, const struct shoal_value *range)
{
    for (size_t end = 0; end < 2; end++) {
        char *bound = in_words(item_of(range, end));
        append(out, text_of(end ? ".." : out->size ? ", " : ""));
        append(out, text_of(item_of(range, end)->kind == SHOAL_NIL ? "" : bound));
        free(bound);
    }
}

/* As --ranges takes them. */
static struct shoal_value reword_ranges(const struct shoal_value *ranges, struct pool *pool)
{
    if (ranges->kind == SHOAL_MAP) {
        struct shoal_entry *entries = pool_allocate(pool, ranges->size, sizeof *entries);
        for (size_t i = 0; i < ranges->size; i++)
            entries[i] = (struct shoal_entry){ranges->entries[i].key,
                                              reword_ranges(&ranges->entries[i].value, pool)};
        return map_value(entries, ranges->size);
    }
    bool are_several = false;
    for (size_t i = 0; i < length_of(ranges); i++)
        are_several |= item_of(ranges, i)->kind == SHOAL_LIST;
    struct pack text = {0};
    for (size_t i = 0; i < (are_several ? ranges->size : 1); i++)
        append_range(&text, are_several ? item_of(ranges, i) : ranges);
    return text_value(pool_keep(pool, text.data));
}

static struct shoal_value reword_scale(const struct shoal_value *divisors,
                                       const struct shoal_value *fields, struct pool *pool)
{
    struct shoal_entry *entries = pool_allocate(pool, divisors->size, sizeof *entries);
    for (size_t i = 0; i < divisors->size; i++) {
        const char *field = text_in(item_of(fields, i));
        entries[i].key = field ? field : WORDS(pool, "x%zu", i + 1).text;
        entries[i].value = WORDS(pool, "%.6g", shoal_value_number(item_of(divisors, i)));
    }
    return map_value(entries, divisors->size);
}

static struct shoal_value reword_map(const struct shoal_value *map, struct pool *pool);

/* One entry of `map`, which is a description or its options. */
static struct shoal_value reword(const struct shoal_value *map, const struct shoal_entry *entry,
                                 struct pool *pool)
{
    static const char *const durations[] = {"half_life", "expire", NULL};
    static const char *const long_lists[] = {"sites", "site_costs", NULL};
    static const char *const estimates[] = {"weight", "worst_score", NULL};
    const struct text key = text_of(entry->key);
    const struct shoal_value *value = &entry->value;
    double number = shoal_value_number(value);
    if (value->kind == SHOAL_NIL)
        return *value;
    if (text_is(key, "options"))
        return reword_map(value, pool);
    if (text_is(key, "ranges"))
        return reword_ranges(value, pool);
    if (text_is(key, "scale") && value->kind == SHOAL_LIST)
        return reword_scale(value, shoal_value_get(map, "fields"), pool);
    if (text_is(key, "warming_up") && number_at(map, "warm_up_left") > 0)
        return WORDS(pool, "yes: it learns the scale for %.0f more rows",
                     number_at(map, "warm_up_left"));
    if (text_is(key, "last_arrival"))
        return WORDS(pool, "%s, %s ago", (char *)pool_keep(pool, time_in_words(number)),
                     age_of(number).text);
    if (is_one_of(key, durations))
        return WORDS(pool, "%s", duration_exactly(number).text);
    if (is_one_of(key, long_lists) && value->kind == SHOAL_LIST)
        return WORDS(pool, "%zu; --json lists them", value->size);
    if (is_one_of(key, estimates) && number != floor(number))
        return WORDS(pool, "%.6g", number);
    return *value;
}

static struct shoal_value reword_map(const struct shoal_value *map, struct pool *pool)
{
    if (map->kind != SHOAL_MAP)
        return *map;
    struct shoal_entry *entries = pool_allocate(pool, map->size, sizeof *entries);
    size_t n = 0;
    for (const struct shoal_entry *entry = map->entries; entry < map->entries + map->size; entry++)
        if (strcmp(entry->key, "warm_up_left") != 0)
            entries[n++] = (struct shoal_entry){entry->key, reword(map, entry, pool)};
    return map_value(entries, n);
}

void view_session(const struct shoal_value *reply)
{
    struct pool pool = {0};
    const struct shoal_value reworded = reword_map(reply, &pool);
    view_plain(&reworded);
    pool_fini(&pool);
}

void view_holdings(const struct shoal_value *reply)
{
    char *name = in_words(shoal_value_get(reply, "name"));
    double count = number_at(reply, "count");
    printf("%s now holds %.0f point%s\n", name, count, count == 1 ? "" : "s");
    free(name);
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

static void add_counts(struct table *table, const struct shoal_value *sessions, const char *key)
{
    add_words(table, sessions, key);
    table_align_right(table);
}

static void add_health(struct table *table, const struct shoal_value *sessions)
{
    char text[48];
    table_add_column(table, "last_arrival");
    table_align_right(table);
    for (size_t i = 0; i < sessions->size; i++) {
        double arrival = number_at(&sessions->items[i], "last_arrival");
        snprintf(text, sizeof text, "%s ago", age_of(arrival).text);
        table_add_cell(table, isnan(arrival) ? "-" : text);
    }
    table_add_column(table, "worst_score");
    table_align_right(table);
    for (size_t i = 0; i < sessions->size; i++) {
        double score = number_at(&sessions->items[i], "worst_score");
        snprintf(text, sizeof text, score < 1e6 ? "%.1f" : "%.2g", score);
        table_add_cell(table, isnan(score) ? "-" : text);
    }
}

void view_list(const struct shoal_value *reply)
{
    const struct shoal_value *sessions = shoal_value_get(reply, "sessions");
    if (length_of(sessions) == 0) {
        puts("no sessions");
        return;
    }
    struct table table = {0};
    add_words(&table, sessions, "name");
    add_words(&table, sessions, "method");
    add_words(&table, sessions, "k");
    add_counts(&table, sessions, "dims");
    add_counts(&table, sessions, "count");
    add_counts(&table, sessions, "rejected");
    add_words(&table, sessions, "pinned");
    add_health(&table, sessions);
    table_print(&table);

    if (text_at(reply, "next"))
        note("there are more; go on with --after '%s'", text_at(reply, "next"));
}

void view_drop(const struct shoal_value *reply)
{
    puts(reply->kind == SHOAL_BOOL && reply->boolean ? "dropped" : "there was no such session");
}
