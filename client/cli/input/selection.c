#include "client/cli/input/selection.h"

#include <ctype.h>
#include <strings.h>

#include "client/cli/memory.h"
#include "proto/limits.h"

#define NO_COLUMN SIZE_MAX
#define NAMES_LISTED 24

struct choice {
    const struct columns *columns;
    struct selection *selection;
    bool *is_used; /* by column */
};

/* The names of the unused columns with a role from `first` to `last`; NULL if there are none. */
static char *list_names(const struct choice *choice, enum column_role first, enum column_role last)
{
    struct pack list = {0};
    for (size_t i = 0, n = 0; i < choice->columns->n && n <= NAMES_LISTED; i++) {
        const struct column *column = &choice->columns->items[i];
        if (!choice->is_used[i] && column->role >= first && column->role <= last)
            append_item(&list, n++ < NAMES_LISTED ? column->name : "...");
    }
    return list.data;
}

static bool is_same(const char *name, const char *wanted)
{
    return strcmp(name, wanted) == 0;
}

static bool is_same_but_for_case(const char *name, const char *wanted)
{
    return strcasecmp(name, wanted) == 0;
}

static bool starts_with(const char *name, const char *wanted)
{
    return strncasecmp(name, wanted, strlen(wanted)) == 0;
}

static size_t find_only(const struct columns *columns, const char *wanted,
                        bool (*matches)(const char *, const char *))
{
    size_t found = NO_COLUMN;
    for (size_t i = 0; i < columns->n; i++) {
        if (!matches(columns->items[i].name, wanted))
            continue;
        if (found != NO_COLUMN)
            return NO_COLUMN;
        found = i;
    }
    return found;
}

static size_t find_name(const struct columns *columns, const char *name)
{
    size_t found = find_only(columns, name, is_same);
    return found != NO_COLUMN ? found : find_only(columns, name, is_same_but_for_case);
}

_Noreturn static void fail_to_find(const struct choice *choice, const char *name, const char *why)
{
    const struct columns *columns = choice->columns;
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < columns->n; i++)
        suggestion_offer(&suggestion, columns->items[i].name);
    if (!columns->are_named)
        fail("no column \"%s\"%s: the input has no header, so use numbers from 1 to %zu", name, why,
             columns->n);
    if (suggestion.best)
        fail("no column \"%s\"%s; did you mean \"%s\"?", name, why, suggestion.best);
    memset(choice->is_used, 0, columns->n * sizeof *choice->is_used);
    fail("no column \"%s\"%s; the input has: %s", name, why,
         list_names(choice, COLUMN_READINGS, COLUMN_GAPS));
}

/* Reads "3" or "3-8", counted from 1. */
static bool parse_range(const char *text, size_t *first, size_t *last)
{
    char *end;
    *first = *last = strtoul(text, &end, 10);
    if (end[0] == '-' && isdigit((uint8_t)end[1]))
        *last = strtoul(end + 1, &end, 10);
    return isdigit((uint8_t)*text) && *end == '\0';
}

/* Finds the columns that a user's word stands for, and returns how many they are. */
static size_t find_asked(const struct choice *choice, const char *word, size_t *first)
{
    const struct columns *columns = choice->columns;
    size_t from;
    size_t to;
    *first = find_name(columns, word);
    if (*first == NO_COLUMN && parse_range(word, &from, &to)) {
        if (from < 1 || to < from || to > columns->n)
            fail("no column %s: they are numbered from 1 to %zu", word, columns->n);
        *first = from - 1;
        return to - from + 1;
    }
    if (*first == NO_COLUMN)
        *first = find_only(columns, word, starts_with);
    if (*first == NO_COLUMN)
        fail_to_find(choice, word, "");
    return 1;
}

static void use(const struct choice *choice, size_t column)
{
    if (choice->is_used[column])
        fail("\"%s\" cannot be a coordinate: it is one already, or another option names it",
             choice->columns->items[column].name);
    choice->is_used[column] = true;
    choice->selection->columns[choice->selection->n++] = column;
}

static void use_asked(const struct choice *choice, struct shoal_names words)
{
    for (size_t i = 0; i < words.n; i++) {
        size_t first;
        size_t n = find_asked(choice, words.items[i], &first);
        for (size_t column = first; column < first + n; column++)
            use(choice, column);
    }
}

static void exclude(const struct choice *choice, struct shoal_names words)
{
    for (size_t i = 0; i < words.n; i++) {
        size_t first;
        size_t n = find_asked(choice, words.items[i], &first);
        memset(&choice->is_used[first], true, n * sizeof *choice->is_used);
    }
}

static void use_fields(const struct choice *choice, struct shoal_names fields)
{
    for (size_t i = 0; i < fields.n; i++) {
        size_t column = find_name(choice->columns, fields.items[i]);
        if (column == NO_COLUMN)
            fail_to_find(choice, fields.items[i], " for that field of the session");
        use(choice, column);
    }
}

static size_t count_unused(const struct choice *choice, enum column_role last_role)
{
    size_t n = 0;
    for (size_t i = 0; i < choice->columns->n; i++)
        n += !choice->is_used[i] && choice->columns->items[i].role <= last_role;
    return n;
}

static void tell_left_out(const struct choice *choice)
{
    if (!choice->columns->are_named && count_unused(choice, COLUMN_GAPS) > 0)
        note("there is no header, so x1, x2... are the columns used, in order; choose them with "
             "--columns, such as 1,3-5");
    for (enum column_role role = COLUMN_COUNTER; role < N_COLUMN_ROLES; role++) {
        char *names = list_names(choice, role, role);
        if (names)
            note("left out (%s): %s", column_role_text(role), names);
        free(names);
    }
}

/* Counters and times are readings too if nothing else is, or if the session needs them all. */
static void use_readings(const struct choice *choice, size_t dims)
{
    enum column_role last_role = COLUMN_READINGS;
    if (count_unused(choice, last_role) == 0 || count_unused(choice, COLUMN_TIMES) == dims)
        last_role = COLUMN_TIMES;
    for (size_t i = 0; i < choice->columns->n; i++)
        if (!choice->is_used[i] && choice->columns->items[i].role <= last_role)
            use(choice, i);
    tell_left_out(choice);
}

/* The session's spelling of a name, where it has one. */
static const char *field_name(const char *name, struct shoal_names fields)
{
    const char *spelling = name;
    for (size_t i = 0; i < fields.n; i++) {
        if (is_same(fields.items[i], name))
            return name;
        if (is_same_but_for_case(fields.items[i], name))
            spelling = fields.items[i];
    }
    return spelling;
}

static void check_dims(size_t dims, const struct input_options *options, bool by_name)
{
    if (dims == 0)
        fail("no column holds numbers; if the separator or the header was mistaken, give "
             "--separator or --header");
    if (dims > LIMIT_DIMS)
        fail("%zu columns are over the limit of %d; choose some with --columns", dims, LIMIT_DIMS);
    if (!by_name && options->dims && dims != options->dims)
        fail("the session has %zu dimension%s, but the input gives %zu; choose them with --columns",
             options->dims, plural(options->dims), dims);
}

static void add_tag(const struct choice *choice, size_t column)
{
    if (choice->is_used[column])
        fail_usage("\"%s\" is named twice among --time-column, --by and --weights",
                   choice->columns->items[column].name);
    choice->is_used[column] = true;
    choice->selection->tags[choice->selection->n_tags++] = column;
}

static void use_tags(const struct choice *choice, const struct input_options *options)
{
    struct selection *selection = choice->selection;
    size_t first;
    for (size_t i = 0; i < options->time_columns.n; i++) {
        size_t n = find_asked(choice, options->time_columns.items[i], &first);
        if (selection->n_tags + n > MAX_TIME_COLUMNS)
            fail_usage("--time-column takes at most %d columns", MAX_TIME_COLUMNS);
        for (size_t column = first; column < first + n; column++)
            add_tag(choice, column);
    }
    selection->n_times = selection->n_tags;
    if (!options->by)
        return;
    if (find_asked(choice, options->by, &first) != 1)
        fail_usage("--by takes one column");
    add_tag(choice, first);
}

void selection_init(struct selection *selection, const struct columns *columns,
                    const struct input_options *options)
{
    *selection = (struct selection){.columns = allocate_zeroed(columns->n, sizeof(size_t))};
    const struct choice choice = {columns, selection, allocate_zeroed(columns->n, sizeof(bool))};
    size_t weights = NO_COLUMN;
    if (options->weights && find_asked(&choice, options->weights, &weights) != 1)
        fail_usage("--weights takes one column");
    if (weights != NO_COLUMN)
        choice.is_used[weights] = true;
    use_tags(&choice, options);
    exclude(&choice, options->excluded);

    bool by_name = columns->are_named && options->fields.n > 0;
    if (options->columns.n)
        use_asked(&choice, options->columns);
    else if (by_name)
        use_fields(&choice, options->fields);
    else
        use_readings(&choice, options->dims);
    free(choice.is_used);

    selection->dims = selection->n;
    check_dims(selection->dims, options, by_name);
    for (size_t i = 0; columns->are_named && i < selection->dims; i++) {
        const char *name = columns->items[selection->columns[i]].name;
        names_add(&selection->fields, text_of(field_name(name, options->fields)));
    }
    if (weights != NO_COLUMN)
        selection->columns[selection->n++] = weights;
}

void selection_fini(struct selection *selection)
{
    free(selection->columns);
    names_fini(&selection->fields);
}
