#include "client/cli/notation.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>

#include "client/cli/input/delimited.h"
#include "client/cli/values.h"
#include "proto/duration.h"

static const struct shoal_value nil;

_Noreturn static void refuse(const struct option_row *option, const char *wanted, const char *text)
{
    fail_usage("%s%s takes %s%s%s, not \"%s\"", option_dashes(option), option->name, wanted,
               option->word ? ", or " : "", option->word ? option->word : "", text);
}

static bool read_whole(const char *text, uint64_t *out)
{
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return isdigit((uint8_t)*text) && !*end && !errno;
}

static bool read_real(struct text text, double *out)
{
    return number_parse(trim_spaces(text), (struct number_style){'.', false}, out) && !isinf(*out);
}

static struct shoal_value parse_whole(const struct option_row *option, const char *text)
{
    bool from_one = option->type == TAKES_COUNT;
    uint64_t value;
    if (!read_whole(text, &value) || value < from_one)
        refuse(option, from_one ? "a whole number from 1" : "a whole number from 0", text);
    return (struct shoal_value){SHOAL_UINT, .uint = value};
}

static struct shoal_value parse_amount(const struct option_row *option, const char *text)
{
    double value;
    if (!read_real(text_of(text), &value) || value < 0)
        refuse(option, "a number from 0", text);
    return real_value(value);
}

static struct shoal_value parse_duration(const struct option_row *option, const char *text)
{
    double seconds;
    if (!duration_parse(text, &seconds))
        refuse(option, "a time such as 90s, 15m, 1h30m, 7d or 2w", text);
    return real_value(seconds);
}

static struct shoal_value parse_choice(const struct option_row *option, const char *text)
{
    for (const char *at = option->placeholder; *at; at += *at == '|') {
        const struct text choice = {at, strcspn(at, "|")};
        if (text_is(choice, text))
            return text_value(text);
        at += choice.size;
    }
    refuse(option, option->placeholder, text);
}

/* A list is a row of CSV, so an item with a comma goes in double quotes. */
static void add_items(const struct option_row *option, const char *text, struct names *list)
{
    struct cells cells = {0};
    delimited_split(text_of(text), ',', &cells);
    for (size_t i = 0; i < cells.n; i++)
        if (cells.items[i].text.size)
            names_add(list, cells.items[i].text);
    cells_fini(&cells);
    if (list->n == 0)
        refuse(option, "a list", text);
}

/* Each reads one item of a list, or what follows its "KEY=". */
typedef bool item_reader(const char *text, struct pool *pool, struct shoal_value *out);

static bool read_word(const char *text, struct pool *pool, struct shoal_value *out)
{
    (void)pool;
    text += strspn(text, " ");
    *out = *text ? text_value(text) : nil;
    return true;
}

static bool read_divisor(const char *text, struct pool *pool, struct shoal_value *out)
{
    (void)pool;
    *out = real_value(0);
    return read_real(text_of(text), &out->real) && out->real > 0;
}

static bool read_bound(struct text text, struct shoal_value *out)
{
    *out = text.size ? real_value(0) : nil;
    return text.size == 0 || read_real(text, &out->real);
}

static bool read_range(const char *text, struct pool *pool, struct shoal_value *out)
{
    const char *mark = strchr(text, ':') ? ":" : "..";
    const char *middle = strstr(text, mark);
    struct shoal_value *ends = pool_allocate(pool, 2, sizeof *ends);
    *out = list_value(ends, 2);
    return middle && !strstr(text, "...") &&
           read_bound((struct text){text, (size_t)(middle - text)}, &ends[0]) &&
           read_bound(text_of(middle + strlen(mark)), &ends[1]);
}

struct listing {
    const struct option_row *option;
    const struct names *items;
    struct pool *pool;
    item_reader *read;
    const char *wanted; /* for messages */
};

static struct shoal_value as_list(struct listing listing)
{
    size_t n = listing.items->n;
    struct shoal_value *values = pool_allocate(listing.pool, n, sizeof *values);
    for (size_t i = 0; i < n; i++)
        if (!listing.read(listing.items->items[i], listing.pool, &values[i]))
            refuse(listing.option, listing.wanted, listing.items->items[i]);
    return list_value(values, n);
}

static struct shoal_value as_map(struct listing listing)
{
    bool by_id = listing.option->type == TAKES_NAMES;
    size_t n = listing.items->n;
    struct shoal_entry *entries = pool_allocate(listing.pool, n, sizeof *entries);
    for (size_t i = 0; i < n; i++) {
        const char *item = listing.items->items[i];
        const char *equals = by_id ? strchr(item, '=') : strrchr(item, '=');
        struct text key = trim_spaces((struct text){item, equals ? (size_t)(equals - item) : 0});
        entries[i].key = pool_keep(listing.pool, strndup(key.data, key.size));
        if (!equals || key.size == 0 || (by_id && !read_whole(entries[i].key, &(uint64_t){0})) ||
            !listing.read(equals + 1, listing.pool, &entries[i].value))
            refuse(listing.option, listing.wanted, item);
    }
    return map_value(entries, n);
}

static struct shoal_value parse_list(struct listing listing)
{
    const char *first = listing.items->items[0];
    bool is_alone = listing.items->n == 1;
    switch (listing.option->type) {
    case TAKES_SCALE:
        if (is_alone && (strcmp(first, "none") == 0 || strcmp(first, "standard") == 0))
            return text_value(first);
        listing.read = read_divisor;
        listing.wanted = "none, standard, or divisors over 0, such as 5,200 or temp=5,rpm=200";
        return strchr(first, '=') ? as_map(listing) : as_list(listing);
    case TAKES_RANGES:
        listing.read = read_range;
        listing.wanted = "ranges such as 0..100 or temp=-40..150,rpm=0..";
        if (strchr(first, '='))
            return as_map(listing);
        return is_alone ? as_list(listing).items[0] : as_list(listing);
    case TAKES_NAMES:
        listing.wanted = "names by cluster id, such as 0=idle,1=busy";
        return as_map(listing);
    default:
        return as_list(listing);
    }
}

struct shoal_value notation_parse(const struct option_row *option, const char *text,
                                  struct names *list, struct pool *pool)
{
    static const char *const removals[] = {"never", "none", NULL};
    if (option->word && is_one_of(text_of(option->word), removals)) {
        if (is_one_of(text_of(text), removals))
            return nil;
    } else if (option->word && strcmp(text, option->word) == 0) {
        return text_value(text);
    }
    switch (option->type) {
    case TAKES_NOTHING:
        return TRUE_VALUE;
    case TAKES_COUNT:
    case TAKES_WHOLE:
        return parse_whole(option, text);
    case TAKES_AMOUNT:
        return parse_amount(option, text);
    case TAKES_DURATION:
        return parse_duration(option, text);
    case TAKES_TEXT:
        return text_value(text);
    case TAKES_CHOICE:
        return parse_choice(option, text);
    default:
        add_items(option, text, list);
        return parse_list((struct listing){option, list, pool, read_word, "a list"});
    }
}
