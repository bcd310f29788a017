/* Checks a call against its row of the table, and runs it. */
#include "base/failure.h"
#include "base/words.h"
#include "commands/command.h"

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

int check_session_name(struct text name, struct error *error)
{
    return name_is_valid(name) ? 0
                               : error_set(error, SHOAL_EINVALID, "a session's name is " NAME_RULE);
}

int check_session(const struct session *session, unsigned flags, struct error *error)
{
    if (session->damaged && !(flags & COMMAND_REPLACES))
        return error_set(error, SHOAL_ESTORAGE,
                         "session \"%s\" is damaged in the database; restore a backup, or drop it",
                         session->name);
    if (!session->contents.state && !(flags & COMMAND_CREATES))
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
        status = check_session(call->session, command->flags, call->error);
    return status < 0 ? status : command->run(call);
}

int command_run(const struct command *command, const struct message *message, struct call *call)
{
    msgpack_zone zone;
    msgpack_object params;
    call->message = message;
    if (!msgpack_zone_init(&zone, message->body.size < 256 ? 960 : 64U << 10))
        return error_no_memory(call->error);
    int status = message_decode_body(message, &zone, &params)
                     ? check_and_run(command, &params, call)
                     : error_no_memory(call->error);
    msgpack_zone_destroy(&zone);
    return status == 0 && call->result->failed ? error_no_memory(call->error) : status;
}
