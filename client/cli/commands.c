#include "client/cli/commands.h"

const struct command *command_find(const char *name)
{
    struct suggestion suggestion = {.typed = name};
    for (const struct command *command = command_table; command->name; command++) {
        if (strcmp(command->name, name) == 0)
            return command;
        suggestion_offer(&suggestion, command->name);
    }
    if (suggestion.best)
        fail_usage("unknown command \"%s\"; did you mean \"%s\"?", name, suggestion.best);
    fail_usage("unknown command \"%s\"; see `shoal --help`", name);
}

static void check_operands(const struct command *command, const struct arguments *arguments)
{
    const char *name = command->name;
    size_t n = 0;
    while (command->operands[n])
        n++;
    const char *last = n ? command->operands[n - 1] : "";
    if (arguments->n_operands < n - (*last == '['))
        fail_usage("%s needs %s; see `shoal %s --help`", name,
                   command->operands[arguments->n_operands], name);
    if (arguments->n_operands > n && !strstr(last, "..."))
        fail_usage("%s does not expect \"%s\"; see `shoal %s --help`", name, arguments->operands[n],
                   name);
}

/* Each of the `dependent` options needs `id`, if the command has that. */
static void check_needs(const struct command *command, const struct arguments *arguments,
                        option_set dependent, enum option_id id)
{
    if (option_is_in(command->options & ~arguments->given, id) &&
        arguments_have(arguments, dependent))
        fail_usage("--%s needs --%s",
                   option_table[__builtin_ctzll(arguments->given & dependent)].name,
                   option_table[id].name);
}

void command_check(const struct command *command, const struct arguments *arguments)
{
    const char *name = command->name;
    check_operands(command, arguments);
    for (enum option_id id = 0; id < N_OPTIONS; id++)
        if (option_is_in(arguments->given & ~(command->options | WITH_GLOBAL), id))
            fail_usage("%s does not take %s%s; see `shoal %s --help`", name,
                       option_dashes(&option_table[id]), option_table[id].name, name);
    check_needs(command, arguments, WITH_TIME, OPTION_TIME_COLUMN);
    check_needs(command, arguments, WITH_DETAILS, OPTION_ASSIGN);
    check_needs(command, arguments, WITH(SITE_COSTS), OPTION_SITES);
}
