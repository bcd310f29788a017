#include "base/failure.h"
#include "base/words.h"
#include "commands/command.h"

/* The busiest come first. */
static const struct command commands[] = {
    {
        .name = "add",
        .params = {"session", "points"},
        .options =
            OPT(FIELDS) | OPT(WEIGHTS) | OPT(PRODUCER) | OPT(SEQ) | OPT(ASSIGN) | OPT(PACKED),
        .place = ON_SESSION,
        .kind = REQUEST_INGEST,
        .flags = COMMAND_CREATES,
        .run = command_add,
    },
    {
        .name = "assign",
        .params = {"session", "points"},
        .options = OPT(FIELDS) | OPT(K) | OPT(MAX_AGE) | OPT(PACKED) | OPT(PROGRESS),
        .place = ON_SESSION,
        .flags = COMMAND_TRIES_LOOP,
        .run = command_assign,
    },
    {
        .name = "centers",
        .params = {"session"},
        .options = OPT(K) | OPT(MAX_AGE) | OPT(PACKED) | OPT(PROGRESS),
        .place = ON_SESSION,
        .flags = COMMAND_TRIES_LOOP | COMMAND_LARGE_REPLY,
        .run = command_centers,
    },
    {
        .name = "ping",
        .run = command_ping,
    },
    {
        .name = "info",
        .run = command_info,
    },
    {
        .name = "cancel",
        .params = {"id"},
        .run = command_cancel,
    },
    {
        .name = "create",
        .params = {"session"},
        .options = SESSION_OPTIONS,
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES,
        .run = command_create,
    },
    {
        .name = "configure",
        .params = {"session"},
        .options = OPT(K) | OPT(CAPACITY),
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .run = command_configure,
    },
    {
        .name = "describe",
        .params = {"session"},
        .place = ON_SESSION,
        .run = command_describe,
    },
    {
        .name = "list",
        .options = OPT(PREFIX) | OPT(AFTER) | OPT(LIMIT),
        .place = ON_STORE,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_list,
    },
    {
        .name = "summary",
        .params = {"session"},
        .options = OPT(PACKED),
        .place = ON_SESSION,
        .flags = COMMAND_LARGE_REPLY,
        .run = command_summary,
    },
    {
        .name = "drop",
        .params = {"session"},
        .place = ON_SESSION,
        .kind = REQUEST_WRITE,
        .flags = COMMAND_CREATES | COMMAND_REPLACES,
        .run = command_drop,
    },
};

#define N_COMMANDS (sizeof commands / sizeof *commands)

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

static size_t count_params(const struct command *command)
{
    size_t n = 0;
    while (n < COMMAND_MAX_PARAMS && command->params[n])
        n++;
    return n;
}

int command_usage(const struct command *command, struct error *error)
{
    struct words params = {""};
    for (size_t i = 0; i < count_params(command); i++)
        words_add(&params, command->params[i]);
    return error_set(error, SHOAL_EINVALID, "%s takes the list of params [%s]%s", command->name,
                     params.text, command->options ? ", which may end in a map of options" : "");
}

static int check_session(const struct command *command, const struct session *session,
                         struct error *error)
{
    if (session->damaged && !(command->flags & COMMAND_REPLACES))
        return error_set(error, SHOAL_ESTORAGE,
                         "session \"%s\" is damaged in the database; restore a backup, or drop it",
                         session->name);
    if (!session->state && !(command->flags & COMMAND_CREATES))
        return error_set(error, SHOAL_ENO_SESSION,
                         "there is no session \"%s\"; add points to it, or create it",
                         session->name);
    return 0;
}

static int check_and_run(const struct command *command, const msgpack_object *params,
                         struct call *call)
{
    size_t n = count_params(command);
    msgpack_object_array list;
    if (!value_list(params, &list) || list.size < n || list.size > n + 1)
        return command_usage(command, call->error);
    call->params = list.ptr;
    int status = options_parse(list.size > n ? &list.ptr[n] : NULL, command->options,
                               &call->options, call->error);
    call->wants_progress = option_flag(&call->options, OPTION_PROGRESS);
    if (status == 0 && call->session)
        status = check_session(command, call->session, call->error);
    return status < 0 ? status : command->run(call);
}

int command_run(const struct command *command, const struct message *message, struct call *call)
{
    msgpack_zone zone;
    msgpack_object params;
    if (!msgpack_zone_init(&zone, message->body.size < 256 ? 960 : 64U << 10))
        return error_no_memory(call->error);
    int status = message_decode_body(message, &zone, &params)
                     ? check_and_run(command, &params, call)
                     : error_no_memory(call->error);
    msgpack_zone_destroy(&zone);
    return status == 0 && call->result->failed ? error_no_memory(call->error) : status;
}
