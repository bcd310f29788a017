#include "client/cli/calls.h"
#include "client/cli/commands.h"
#include "client/cli/streaming.h"
#include "client/cli/transfer.h"
#include "client/cli/watch.h"

#define ABOUT_FILES                                                                        \
    "FILE is CSV or its like, JSON Lines or .npy; - reads stdin. Text, dates, times and\n" \
    "row numbers are left out, and a row with a gap is skipped; both are reported.\n"

const struct command command_table[] = {
    {
        .name = "cluster",
        .operands = {"FILE"},
        .summary = "Cluster one file, with no daemon to set up",
        .details = "It runs a private shoald, and keeps nothing.\n" ABOUT_FILES,
        .examples = "shoal cluster readings.csv --scale standard\n"
                    "shoal cluster readings.csv -k 4 --columns temp,rpm\n"
                    "xzcat points.npy.xz | shoal cluster - -k 20 --json\n",
        .options = WITH_MEANING | WITH_METHOD | WITH(ON) | WITH(REFINE) | WITH(EXAMPLES) |
                   WITH_FILE | WITH(WEIGHTS) | WITH_TIME,
        .run = run_cluster,
    },
    {
        .name = "add",
        .operands = {"SESSION", "FILE"},
        .summary = "Stream points into a session, creating it if need be",
        .details =
            "No row is lost or counted twice if the daemon restarts meanwhile.\n" ABOUT_FILES,
        .examples = "shoal add pumps readings.csv --scale standard\n"
                    "shoal add pump-{} plant.csv --by pump --time-column time --half-life 7d\n"
                    "shoal add towns towns.csv --columns lat,lon --weights population\n"
                    "tail -n +1 -f sensor.jsonl | shoal add pumps - --assign\n",
        .options = WITH_SETTINGS | WITH_FILE | WITH(WEIGHTS) | WITH(ASSIGN) | WITH_DETAILS |
                   WITH(BY) | WITH_TIME,
        .run = run_add,
    },
    {
        .name = "centers",
        .operands = {"SESSION"},
        .summary = "Show a session's clusters",
        .details = "A radius is the root mean square distance of a cluster's points. A -k other\n"
                   "than the session's leaves its model as it is.\n",
        .examples = "shoal centers pumps --examples 3\n"
                    "shoal centers pumps -k 12 --json\n",
        .options = WITH_SOLVE | WITH(EXAMPLES),
        .run = run_centers,
    },
    {
        .name = "curve",
        .operands = {"SESSION"},
        .summary = "Draw cost against k, to choose k by eye",
        .examples = "shoal curve pumps\n",
        .options = WITH(MAX_AGE),
        .show = view_curve,
        .reports_progress = true,
    },
    {
        .name = "assign",
        .operands = {"SESSION", "FILE"},
        .summary = "Write a file back with each row's label, distance and score",
        .details =
            "A score is the distance over the cluster's radius. A skipped row has label -1.\n"
            "The session learns nothing from these points.\n" ABOUT_FILES,
        .examples = "shoal assign pumps today.csv > labelled.csv\n"
                    "echo 20.5,900 | shoal assign pumps - --explain --top 2\n",
        .options = WITH_SOLVE | WITH_DETAILS | WITH(BY) | WITH_FILE,
        .run = run_assign,
    },
    {
        .name = "labels",
        .operands = {"SESSION"},
        .summary = "Write the label of each kept row, as CSV",
        .details = "The session needs --keep points. The labels are those of the last\n"
                   "`shoal centers --on kept`.\n",
        .examples = "shoal labels pumps > labels.csv\n",
        .options = WITH(START) | WITH(LIMIT),
        .run = run_labels,
    },
    {
        .name = "pin",
        .operands = {"SESSION"},
        .summary = "Freeze the model, so that a lasting fault stays unusual",
        .details = "The summary goes on learning. Pinning again takes a fresh model.\n",
        .examples = "shoal pin pumps\n",
        .show = view_pin,
    },
    {
        .name = "unpin",
        .operands = {"SESSION"},
        .summary = "Let the model follow the stream again",
        .examples = "shoal unpin pumps\n",
        .show = view_unpin,
    },
    {
        .name = "watch",
        .operands = {"SESSION"},
        .summary = "Print anomalies and other events as they happen",
        .details = "SESSION may be a prefix that ends in *; quote it for the shell. If the daemon\n"
                   "goes away, it waits for it, without end unless --timeout is given. --json\n"
                   "prints JSON Lines, whose last id is the MARK for --after.\n",
        .examples = "shoal watch 'pump-*'\n"
                    "shoal watch pump-17 --score 6 --silence 5m --json\n",
        .options = WITH(SCORE) | WITH(SILENCE) | WITH(AFTER) | WITH(LIMIT),
        .run = run_watch,
    },
    {
        .name = "create",
        .operands = {"SESSION"},
        .summary = "Create a session",
        .details = "Without --dims or --fields, the first points fix them. Repeating it with the\n"
                   "same options is fine.\n",
        .examples = "shoal create pumps --fields temp,rpm -k 4\n"
                    "shoal create pump --scale standard --ranges temp=-40..150 --pin-after 400\n"
                    "shoal create depots --method facility --sites plots.csv --site-costs rent\n",
        .options = WITH_SETTINGS,
        .run = run_create,
    },
    {
        .name = "configure",
        .operands = {"SESSION"},
        .summary = "Change a session's options, keeping its history",
        .details =
            "The value never, or none, removes an option. --names adds to the names, and ID=\n"
            "removes one. The capacity can only grow.\n",
        .examples = "shoal configure pumps -k 6 --half-life never\n"
                    "shoal configure pumps --names '0=idle,1=full load'\n",
        .options = WITH(K) | WITH(CAPACITY) | WITH(RANGES) | WITH(HALF_LIFE) | WITH_LIFE,
        .show = view_session,
    },
    {
        .name = "describe",
        .operands = {"SESSION"},
        .summary = "Show a session's options and counts",
        .examples = "shoal describe pumps\n",
        .show = view_session,
    },
    {
        .name = "list",
        .summary = "List the sessions",
        .examples = "shoal list\n"
                    "shoal list --prefix pump- --sort worst_score --limit 10\n",
        .options = WITH(PREFIX) | WITH(SORT) | WITH(REVERSE) | WITH(AFTER) | WITH(LIMIT),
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
        .name = "export",
        .operands = {"SESSION", "[FILE]"},
        .summary = "Save a session to a file, or to stdout",
        .examples = "shoal export pumps pumps.shoal\n"
                    "shoal export pumps | shoal --server 127.0.0.1:7500 import pumps -\n",
        .run = run_export,
    },
    {
        .name = "import",
        .operands = {"SESSION", "FILE"},
        .summary = "Load a session from an export",
        .details = "- reads stdin. A damaged file changes nothing.\n",
        .examples = "shoal import pumps pumps.shoal --replace\n",
        .options = WITH(REPLACE),
        .run = run_import,
    },
    {
        .name = "copy",
        .operands = {"SESSION", "NEW_NAME"},
        .summary = "Copy a session",
        .examples = "shoal copy pumps pumps-before-repair\n",
        .options = WITH(REPLACE),
        .show = view_holdings,
    },
    {
        .name = "merge",
        .operands = {"TARGET", "SOURCE..."},
        .summary = "Add sessions to another, creating it if need be",
        .details = "The sources stay as they are, and must have the target's fields.\n",
        .examples = "shoal merge week monday tuesday wednesday\n",
        .run = run_merge,
    },
    {
        .name = "cancel",
        .operands = {"[ID]"},
        .summary = "Explain that Ctrl-C cancels a running command",
        .details =
            "Only the connection that made a call can cancel it. So press Ctrl-C where that\n"
            "command runs, or send it SIGTERM: the daemon stops the work.\n",
        .examples = "shoal cancel\n",
        .run = run_cancel,
    },
    {
        .name = "drop",
        .operands = {"SESSION"},
        .summary = "Delete a session for good",
        .examples = "shoal drop pumps\n",
        .show = view_drop,
    },
    {
        .name = "auth",
        .summary = "Show the role that the token in SHOAL_TOKEN has",
        .examples = "SHOAL_TOKEN=$(cat token) shoal --server tls://plant.example:7465 auth\n",
        .run = run_auth,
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
