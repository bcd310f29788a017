/* Checks a call against its row of the table, and runs it. */
#include "base/failure.h"
#include "base/words.h"
#include "commands/command.h"
#include "sessions/storing.h"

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

enum role command_role(const struct command *command)
{
    if (command->flags & (COMMAND_OPEN | COMMAND_ADMIN))
        return command->flags & COMMAND_OPEN ? ROLE_NONE : ROLE_ADMIN;
    return command->kind == REQUEST_READ ? ROLE_READ : ROLE_WRITE;
}

static int check_admin_options(const struct command *command, const struct call *call)
{
    for (uint64_t left = call->options.given & command->admin_options; left; left &= left - 1) {
        enum option_id option = (enum option_id)__builtin_ctzll(left);
        bool wanted = true;
        value_bool(option_get(&call->options, option), &wanted);
        if (wanted && call->role < ROLE_ADMIN)
            return error_set(call->error, SHOAL_EFORBIDDEN, "%s needs a token with the role admin",
                             option_name(option));
    }
    return 0;
}

/* A drop is tried even on a full disk, since it makes room. */
static int check_on_worker(const struct command *command, const struct call *call)
{
    if (check_admin_options(command, call) < 0 ||
        (command_role(command) == ROLE_WRITE &&
         storing_check_disk(call->session->worker->crews, call->error) < 0))
        return call->error->code;
    return check_session(call->session, command->flags, call->error);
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
        status = check_on_worker(command, call);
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
    if (status != 0 || !call->result->failed)
        return status;
    /* A write that cannot say that it succeeded is undone. */
    return command->kind == REQUEST_READ ? error_no_memory(call->error)
                                         : session_give_up(call->session, call->error);
}
