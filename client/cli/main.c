#include <stdlib.h>

#include "client/cli/help.h"
#include "client/cli/report.h"
#include "client/cli/server.h"

static int call_and_show(const struct command *command, const struct arguments *arguments)
{
    struct shoal_client *client = server_connect(arguments, NULL, 0);
    struct shoal_entry options[N_OPTIONS];
    struct shoal_value reply =
        server_call(client, command->name, arguments->operands, arguments->n_operands,
                    arguments_for_server(arguments, options));
    server_show(arguments, &reply, command->show);
    shoal_client_free(client);
    return EXIT_SUCCESS;
}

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
    if (option_is_in(arguments->given, OPTION_VERSION)) {
        puts("shoal " SHOAL_VERSION);
        return EXIT_SUCCESS;
    }
    if (arguments->command && strcmp(arguments->command, "help") == 0)
        return show_help(arguments->operands[0]);
    if (option_is_in(arguments->given, OPTION_HELP))
        return show_help(arguments->command);
    if (!arguments->command) {
        help_overview(stderr);
        return EXIT_USAGE;
    }
    const struct command *command = command_find(arguments->command);
    command_check(command, arguments);
    return command->run ? command->run(arguments) : call_and_show(command, arguments);
}

int main(int argc, char **argv)
{
    struct arguments arguments;
    arguments_parse(&arguments, argc, argv);
    int status = run(&arguments);
    flush_output();
    arguments_fini(&arguments);
    return status;
}
