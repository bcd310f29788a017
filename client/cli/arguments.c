#include "client/cli/arguments.h"

#include <getopt.h>

#include "client/cli/notation.h"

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

static void set_option(struct arguments *arguments, enum option_id id, const char *text)
{
    arguments->given |= (option_set)1 << id;
    arguments->values[id] =
        notation_parse(&option_table[id], text, &arguments->lists[id], &arguments->pool);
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
    for (enum option_id id = 0; id < N_OPTIONS; id++)
        names_fini(&arguments->lists[id]);
    pool_fini(&arguments->pool);
}

void arguments_for_server(const struct arguments *arguments, option_set wanted,
                          struct server_options *out)
{
    out->n = 0;
    for (enum option_id id = 0; id < N_OPTIONS; id++)
        if (option_table[id].key && option_is_in(arguments->given & wanted, id))
            server_options_add(out, option_table[id].key, arguments->values[id]);
}
