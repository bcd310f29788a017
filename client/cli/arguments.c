#include "client/cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>

#include "client/cli/input/delimited.h"
#include "client/cli/memory.h"

#define FIRST_LONG_CODE 256 /* getopt's code for an option without a letter, plus its id */

static int code_of(enum option_id id)
{
    return option_table[id].letter ? option_table[id].letter : FIRST_LONG_CODE + (int)id;
}

static enum option_id id_of(int code)
{
    enum option_id id = 0;
    while (id < N_OPTIONS && code_of(id) != code)
        id++;
    return id;
}

static struct shoal_value parse_whole(const struct option_row *option, const char *text)
{
    uint64_t least = option->type == TAKES_COUNT;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((uint8_t)*text) || *end || errno || value < least)
        fail_usage("%s%s takes a whole number from %d, not \"%s\"", option_dashes(option),
                   option->name, (int)least, text);
    return (struct shoal_value){SHOAL_UINT, .uint = value};
}

static struct shoal_value parse_amount(const struct option_row *option, const char *text)
{
    double value;
    if (!number_parse(text_of(text), (struct number_style){'.', false}, &value) || value < 0 ||
        isinf(value))
        fail_usage("--%s takes a number from 0, not \"%s\"", option->name, text);
    return (struct shoal_value){SHOAL_REAL, .real = value};
}

/* A list is a row of CSV, so an item with a comma goes in double quotes. It adds to `list`. */
static struct shoal_value parse_list(const struct option_row *option, const char *text,
                                     struct names *list)
{
    struct cells cells = {0};
    delimited_split(text_of(text), ',', &cells);
    for (size_t i = 0; i < cells.n; i++)
        if (cells.items[i].text.size)
            names_add(list, cells.items[i].text);
    cells_fini(&cells);
    if (list->n == 0)
        fail_usage("--%s takes a list, such as %s", option->name, option->placeholder);
    struct shoal_value *items = allocate_zeroed(list->n, sizeof *items);
    for (size_t i = 0; i < list->n; i++)
        items[i] = text_value(list->items[i]);
    return (struct shoal_value){SHOAL_LIST, list->n, .items = items};
}

static void free_value(const struct shoal_value *value)
{
    if (value->kind == SHOAL_LIST)
        free((void *)value->items);
}

static void set_option(struct arguments *arguments, enum option_id id, const char *text)
{
    const struct option_row *option = &option_table[id];
    struct shoal_value *value = &arguments->values[id];
    free_value(value);
    arguments->given |= (option_set)1 << id;
    switch (option->type) {
    case TAKES_NOTHING:
        *value = (struct shoal_value){SHOAL_BOOL, .boolean = true};
        break;
    case TAKES_COUNT:
    case TAKES_WHOLE:
        *value = parse_whole(option, text);
        break;
    case TAKES_AMOUNT:
        *value = parse_amount(option, text);
        break;
    case TAKES_TEXT:
        *value = text_value(text);
        break;
    case TAKES_LIST:
        *value = parse_list(option, text, &arguments->lists[id]);
        break;
    }
}

/* `code` is getopt's optopt, and `word` the argument that it stopped at. */
_Noreturn static void fail_on_option(int code, const char *word)
{
    enum option_id id = id_of(code);
    if (id < N_OPTIONS && option_table[id].placeholder)
        fail_usage("%s needs a value: %s %s", word, word, option_table[id].placeholder);
    if (id < N_OPTIONS)
        fail_usage("--%s takes no value", option_table[id].name);
    if (code)
        fail_usage("unknown option -%c; see `shoal --help`", code);

    char *name = must(strndup(word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "=")));
    struct suggestion suggestion = {.typed = name};
    for (id = 0; id < N_OPTIONS; id++)
        suggestion_offer(&suggestion, option_table[id].name);
    if (suggestion.best)
        fail_usage("unknown option --%s; did you mean --%s?", name, suggestion.best);
    fail_usage("unknown option --%s; see `shoal --help`", name);
}

void arguments_parse(struct arguments *arguments, int argc, char **argv)
{
    struct option names[N_OPTIONS + 1] = {0};
    char letters[2 * N_OPTIONS + 1] = "";
    char *letter = letters;
    for (enum option_id id = 0; id < N_OPTIONS; id++) {
        const struct option_row *option = &option_table[id];
        bool has_value = option->type != TAKES_NOTHING;
        names[id] = (struct option){option->name, has_value, NULL, code_of(id)};
        if (option->letter)
            letter += sprintf(letter, "%c%s", option->letter, has_value ? ":" : "");
    }

    *arguments = (struct arguments){0};
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;) {
        if (code == '?')
            fail_on_option(optopt, argv[optind - 1]);
        set_option(arguments, id_of(code), optarg);
    }
    if (optind < argc)
        arguments->command = argv[optind++];
    arguments->operands = (const char *const *)argv + optind;
    arguments->n_operands = (size_t)(argc - optind);
}

void arguments_fini(struct arguments *arguments)
{
    for (enum option_id id = 0; id < N_OPTIONS; id++) {
        free_value(&arguments->values[id]);
        names_fini(&arguments->lists[id]);
    }
}

struct shoal_value arguments_for_server(const struct arguments *arguments,
                                        struct shoal_entry entries[N_OPTIONS])
{
    size_t n = 0;
    for (enum option_id id = 0; id < N_OPTIONS; id++)
        if (option_table[id].key && option_is_in(arguments->given, id))
            entries[n++] = (struct shoal_entry){option_table[id].key, arguments->values[id]};
    return (struct shoal_value){SHOAL_MAP, n, .entries = entries};
}
