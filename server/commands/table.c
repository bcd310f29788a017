#include "base/words.h"
#include "commands/command.h"

#define GOAL_OPTIONS (OPT(K) | OPT(OBJECTIVE) | OPT(ON) | OPT(REFINE))
#define QUERY_OPTIONS (OPT(MAX_AGE) | OPT(PACKED) | OPT(PROGRESS))
#define LABELLING_OPTIONS (OPT(FIELDS) | OPT(TOP) | OPT(EXPLAIN))

/* The busiest come first. */
static const struct command commands[] = {
    {
        .name = "add",
        .summary = "Feed a batch of points to a session, creating it if need be.",
        .params = {"session", "points"},
        .options = LABELLING_OPTIONS | OPT(WEIGHTS) | OPT(TIME) | OPT(PRODUCER) | OPT(SEQ) |
                   OPT(ASSIGN) | OPT(PACKED),
        .place = ON_SESSION,
        .kind = REQUEST_INGEST,
        .flags = COMMAND_CREATES,
        .run = command_add,
    },
    {
        .name = "assign",
        .summary = "Find the nearest center of each point.",
        .params = {"session", "points"},
        .options = LABELLING_OPTIONS | GOAL_OPTIONS | QUERY_OPTIONS,
        .place = ON_SESSION,
        .flags = COMMAND_TRIES_LOOP,
        .run = command_assign,
    },
    {
        .name = "centers",
        .summary = "Get the centers, with their weights and radii.",
        .params = {"session"},
        .options = GOAL_OPTIONS | QUERY_OPTIONS | OPT(EXAMPLES),
        .place = ON_SESSION,
        .flags = COMMAND_TRIES_LOOP | COMMAND_LARGE_REPLY,
        .run = command_centers,
    },
    {
        .name = "ping",
        .summary = "Check that the server answers.",
        .flags = COMMAND_OPEN,
        .run = command_ping,
    },
    {
        .name = "auth",
        .summary = "Show a token, for the rest of the connection.",
        .params = {"token"},
        .flags = COMMAND_OPEN,
        .run = command_auth,
    },
    {
        .name = "info",
        .summary = "Get the server's version, limits and counts.",
        .run = command_info,
    },
    {
        .name = "cancel",
        .summary = "End a call of this connection.",
        .params = {"id"},
        .run = command_cancel,
    },
    {
        .name = "watch",
        .summary = "Hear of anomalies and changes in a session, or in all with a prefix.",
        .params = {"pattern"},
        .options = OPT(SCORE) | OPT(SILENCE) | OPT(AFTER_EVENT),
        .run = command_watch,
    },
    {
        .name = "create",
        .summary = "Make a session with the given options.",
        .params = {"session"},
        .options = SESSION_OPTIONS,
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES,
        .run = command_create,
    },
    {
        .name = "configure",
        .summary = "Change a session's options, keeping what it has learned.",
        .params = {"session"},
        .options = OPT(K) | OPT(CAPACITY) | OPT(RANGES) | OPT(HALF_LIFE) | OPT(PIN_AFTER) |
                   OPT(EXPIRE) | OPT(NAMES),
        .admin_options = OPT(EXPIRE) | OPT(HALF_LIFE),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .run = command_configure,
    },
    {
        .name = "describe",
        .summary = "Get a session's options and counts.",
        .params = {"session"},
        .place = ON_SESSION,
        .run = command_describe,
    },
    {
        .name = "list",
        .summary = "Describe the sessions, a page at a time.",
        .options = OPT(PREFIX) | OPT(SORT) | OPT(REVERSE) | OPT(AFTER) | OPT(LIMIT),
        .place = ON_STORE,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_list,
    },
    {
        .name = "summary",
        .summary = "Get the weighted facilities that stand for the points.",
        .params = {"session"},
        .options = OPT(PACKED),
        .place = ON_SESSION,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_summary,
    },
    {
        .name = "curve",
        .summary = "Get the cost at each k.",
        .params = {"session"},
        .options = QUERY_OPTIONS,
        .place = ON_SESSION,
        .run = command_curve,
    },
    {
        .name = "labels",
        .summary = "Get the labels of the kept rows, a page at a time.",
        .params = {"session"},
        .options = OPT(START) | OPT(LIMIT) | OPT(PACKED),
        .place = ON_SESSION,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_labels,
    },
    {
        .name = "pin",
        .summary = "Solve, then freeze the served model.",
        .params = {"session"},
        .options = OPT(PROGRESS),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .run = command_pin,
    },
    {
        .name = "unpin",
        .summary = "Let the served model follow the stream again.",
        .params = {"session"},
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .run = command_unpin,
    },
    {
        .name = "export",
        .summary = "Get a session in portable parts.",
        .params = {"session"},
        .options = OPT(AFTER),
        .place = ON_SESSION,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_export,
    },
    {
        .name = "import",
        .summary = "Send one part of an export.",
        .params = {"session", "data"},
        .options = OPT(REPLACE),
        .admin_options = OPT(REPLACE),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES | COMMAND_REPLACES,
        .run = command_import,
    },
    {
        .name = "copy",
        .summary = "Copy a session to a new name.",
        .params = {"session", "to"},
        .options = OPT(REPLACE),
        .admin_options = OPT(REPLACE),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES | COMMAND_REPLACES | COMMAND_GATHERS | COMMAND_LARGE_REPLY,
        .source_param = 0,
        .run = command_copy,
    },
    {
        .name = "merge",
        .summary = "Add other sessions to a session, creating it if need be.",
        .params = {"session", "sources"},
        .options = OPT(PRODUCER) | OPT(SEQ),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES | COMMAND_GATHERS | COMMAND_LARGE_REPLY,
        .source_param = 1,
        .run = command_merge,
    },
    {
        .name = "drop",
        .summary = "Remove a session.",
        .params = {"session"},
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES | COMMAND_REPLACES | COMMAND_ADMIN,
        .run = command_drop,
    },
};

#define N_COMMANDS (sizeof commands / sizeof *commands)

const struct command *command_at(size_t index)
{
    return index < N_COMMANDS ? &commands[index] : NULL;
}

_Static_assert(N_COMMANDS <= METERS_MAX_COMMANDS, "each command has a meter");

size_t command_index(const struct command *command)
{
    return (size_t)(command - commands);
}

int command_find(struct text name, const struct command **out, struct error *error)
{
    for (size_t i = 0; i < N_COMMANDS; i++) {
        *out = &commands[i];
        if (text_is(name, commands[i].name))
            return 0;
    }
    struct words known = {""};
    for (size_t i = 0; i < N_COMMANDS; i++)
        words_add(&known, commands[i].name);
    return error_set(error, SHOAL_EUNKNOWN_METHOD, "there is no command \"%.*s\"; there are %s",
                     TEXT_ARGS(name), known.text);
}
