#include "client/cli/commands.h"

#include "client/cli/report.h"
#include "client/cli/streaming.h"

#define ABOUT_FILES                                                                        \
    "FILE is CSV or its like, JSON Lines or .npy; - reads stdin. Text, dates, times and\n" \
    "row numbers are left out, and a row with a gap is skipped; both are reported.\n"

const struct command command_table[] = {
    {
        .name = "cluster",
        .operands = {"FILE"},
        .summary = "Cluster one file, with no daemon to set up",
        .details = "It runs a private shoald, and keeps nothing.\n" ABOUT_FILES,
        .examples = "shoal cluster readings.csv -k 4\n"
                    "shoal cluster readings.csv -k 4 --columns temp,rpm\n"
                    "xzcat points.npy.xz | shoal cluster - -k 20 --json\n",
        .options = WITH_SETTINGS | WITH_FILE | WITH(WEIGHTS),
        .run = run_cluster,
    },
    {
        .name = "add",
        .operands = {"SESSION", "FILE"},
        .summary = "Stream points into a session, creating it if need be",
        .details =
            "No row is lost or counted twice if the daemon restarts meanwhile.\n" ABOUT_FILES,
        .examples = "shoal add pumps readings.csv -k 4\n"
                    "shoal add towns towns.csv --columns lat,lon --weights population\n"
                    "tail -n +1 -f sensor.jsonl | shoal add pumps - --assign\n",
        .options = WITH_SETTINGS | WITH_SHAPE | WITH_FILE | WITH(WEIGHTS) | WITH(ASSIGN),
        .run = run_add,
    },
    {
        .name = "centers",
        .operands = {"SESSION"},
        .summary = "Show a session's clusters",
        .details = "A radius is the root mean square distance of a cluster's points. A -k other\n"
                   "than the session's leaves its model as it is.\n",
        .examples = "shoal centers pumps\n"
                    "shoal centers pumps -k 12 --json\n",
        .options = WITH(K) | WITH(MAX_AGE),
        .show = view_centers,
    },
    {
        .name = "assign",
        .operands = {"SESSION", "FILE"},
        .summary = "Write a file back with each row's label, distance and score",
        .details =
            "A score is the distance over the cluster's radius. A skipped row has label -1.\n"
            "The session learns nothing from these points.\n" ABOUT_FILES,
        .examples = "shoal assign pumps today.csv > labelled.csv\n"
                    "echo 20.5,900 | shoal assign pumps -\n",
        .options = WITH(K) | WITH_FILE,
        .run = run_assign,
    },
    {
        .name = "create",
        .operands = {"SESSION"},
        .summary = "Create a session",
        .details = "Without --dims or --fields, the first points fix them. Repeating it with the\n"
                   "same options is fine.\n",
        .examples = "shoal create pumps --fields temp,rpm -k 4\n"
                    "shoal create depots --dims 2 --method facility --facility-cost 50\n",
        .options = WITH_SETTINGS | WITH_SHAPE,
        .show = view_plain,
    },
    {
        .name = "configure",
        .operands = {"SESSION"},
        .summary = "Change a session's k or raise its capacity, keeping its history",
        .examples = "shoal configure pumps -k 6\n",
        .options = WITH(K) | WITH(CAPACITY),
        .show = view_plain,
    },
    {
        .name = "describe",
        .operands = {"SESSION"},
        .summary = "Show a session's options and counts",
        .examples = "shoal describe pumps\n",
        .show = view_plain,
    },
    {
        .name = "list",
        .summary = "List the sessions",
        .examples = "shoal list\n"
                    "shoal list --prefix plant1/ --limit 20\n",
        .options = WITH(PREFIX) | WITH(AFTER) | WITH(LIMIT),
        .show = view_list,
    },
    {
        .name = "summary",
        .operands = {"SESSION"},
        .summary = "Show the weighted facilities that stand for a session's points",
        .examples = "shoal summary pumps --json > summary.json\n",
        .show = view_summary,
    },
    {
        .name = "drop",
        .operands = {"SESSION"},
        .summary = "Delete a session for good",
        .examples = "shoal drop pumps\n",
        .show = view_drop,
    },
    {
        .name = "info",
        .summary = "Show the daemon's version, kernel and limits",
        .examples = "shoal info\n",
        .show = view_plain,
    },
    {
        .name = "ping",
        .summary = "Check that the daemon answers",
        .examples = "shoal --server 127.0.0.1:7465 ping\n",
        .show = view_plain,
    },
    {0},
};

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

void command_check(const struct command *command, const struct arguments *arguments)
{
    const char *name = command->name;
    size_t n = 0;
    while (command->operands[n])
        n++;
    if (arguments->n_operands < n)
        fail_usage("%s needs %s; see `shoal %s --help`", name,
                   command->operands[arguments->n_operands], name);
    if (arguments->n_operands > n)
        fail_usage("%s does not expect \"%s\"; see `shoal %s --help`", name, arguments->operands[n],
                   name);
    for (enum option_id id = 0; id < N_OPTIONS; id++)
        if (option_is_in(arguments->given & ~(command->options | WITH_GLOBAL), id))
            fail_usage("%s does not take %s%s; see `shoal %s --help`", name,
                       option_dashes(&option_table[id]), option_table[id].name, name);
}
