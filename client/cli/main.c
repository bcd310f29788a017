#include "client/cli/calls.h"
#include "client/cli/help.h"
#include "client/cli/interrupt.h"

static int show_help(const char *topic)
{
    if (topic)
        help_command(command_find(topic));
    else
        help_overview(stdout);
    return EXIT_SUCCESS;
}

static int run(const struct arguments *arguments)
{
    if (arguments_have(arguments, WITH(VERSION))) {
        puts("shoal " SHOAL_VERSION);
        return EXIT_SUCCESS;
    }
    if (arguments->command && strcmp(arguments->command, "help") == 0)
        return show_help(arguments->operands[0]);
    if (arguments_have(arguments, WITH(HELP)))
        return show_help(arguments->command);
    if (!arguments->command) {
        help_overview(stderr);
        return EXIT_USAGE;
    }
    const struct command *command = command_find(arguments->command);
    command_check(command, arguments);
    return command->run ? command->run(arguments) : run_plainly(command, arguments);
}

int main(int argc, char **argv)
{
    struct arguments arguments;
    at_quick_exit(interrupt_pass_on);
    arguments_parse(&arguments, argc, argv);
    int status = run(&arguments);
    flush_output();
    arguments_fini(&arguments);
    interrupt_pass_on();
    return status;
}
