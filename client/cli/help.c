#include "client/cli/help.h"

#define HELP_COLUMN 25

static void list_options(FILE *file, const char *title, option_set options)
{
    if (options)
        fprintf(file, "\n%s:\n", title);
    for (enum option_id id = 0; id < N_OPTIONS; id++) {
        const struct option_row *option = &option_table[id];
        if (!option_is_in(options, id))
            continue;
        int width = fprintf(file, "  %s%s %s", option_dashes(option), option->name,
                            option->placeholder ? option->placeholder : "");
        if (width >= HELP_COLUMN)
            width = fprintf(file, "\n") - 1;
        fprintf(file, "%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
}

void help_overview(FILE *file)
{
    fputs("Usage: shoal COMMAND [OPTION]...\n\n"
          "Clusters streams of points, through the daemon shoald.\n\n"
          "Commands:\n",
          file);
    for (const struct command *command = command_table; command->name; command++)
        fprintf(file, "  %-11s%s\n", command->name, command->summary);
    list_options(file, "Options for every command", WITH_GLOBAL);
    fputs("\nStart with `shoal cluster FILE`. `shoal COMMAND --help` has examples.\n", file);
}

void help_command(const struct command *command)
{
    printf("Usage: shoal %s", command->name);
    for (const char *const *operand = command->operands; *operand; operand++)
        printf(" %s", *operand);
    printf(" [OPTION]...\n\n%s.\n", command->summary);
    if (command->details)
        printf("\n%s", command->details);
    list_options(stdout, "Options", command->options & ~(WITH_FILE | WITH_TIME));
    list_options(stdout, "Options for event time", command->options & WITH_TIME);
    list_options(stdout, "Options for the file, where its contents do not settle them",
                 command->options & WITH_FILE);
    list_options(stdout, "Options for every command", WITH_GLOBAL & ~(WITH(HELP) | WITH(VERSION)));
    puts("\nExamples:");
    for (const char *line = command->examples; *line; line = strchr(line, '\n') + 1)
        printf("  %.*s\n", (int)strcspn(line, "\n"), line);
}
