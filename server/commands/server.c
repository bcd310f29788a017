/* Commands about the server and the connection. */
#include "commands/command.h"
#include "commands/dispatch.h"
#include "engine/kernels/kernels.h"
#include "proto/limits.h"

static const struct {
    const char *name;
    uint64_t value;
} limits[] = {
    {"frame_bytes", LIMIT_FRAME_BYTES},     {"frame_values", LIMIT_FRAME_VALUES},
    {"frame_depth", LIMIT_FRAME_DEPTH},     {"dims", LIMIT_DIMS},
    {"name_bytes", LIMIT_NAME_BYTES},       {"k", LIMIT_K},
    {"capacity", LIMIT_CAPACITY},           {"summary_values", LIMIT_SUMMARY_VALUES},
    {"row_errors", LIMIT_ROW_ERRORS},       {"retry_batches", LIMIT_RETRY_BATCHES},
    {"mark_seconds", LIMIT_MARK_SECONDS},   {"producers", LIMIT_PRODUCERS},
    {"kept_bytes", LIMIT_KEPT_BYTES},       {"call_work", LIMIT_CALL_WORK},
    {"solve_work", LIMIT_SOLVE_WORK},       {"token_bytes", LIMIT_TOKEN_BYTES},
    {"examples", LIMIT_EXAMPLES},           {"cluster_names", LIMIT_CLUSTER_NAMES},
    {"merge_sources", LIMIT_MERGE_SOURCES}, {"watches", LIMIT_FEEDS},
    {"watch_events", LIMIT_FEED_EVENTS},    {"resume_seconds", LIMIT_RESUME_SECONDS},
};

int command_ping(struct call *call)
{
    pack_string(call->result, "pong");
    return 0;
}

int command_auth(struct call *call)
{
    struct text token;
    if (!value_text(&call->params[0], &token))
        return error_set(call->error, SHOAL_EINVALID, "auth takes a token, as text");
    const struct access access = {call->access->tokens, identity_of_token(token)};
    enum role role = access_role(&access);
    if (access_require(&access, role, ROLE_READ, (struct text){0}, call->error) < 0)
        return call->error->code;
    call->caller->identity = access.identity;
    struct pack_entries map = pack_entries(call->result);
    pack_string(pack_key(&map, "role"), role_name(role));
    return 0;
}

int command_info(struct call *call)
{
    struct sessions_stats stats = sessions_stats(call->caller->service->sessions);
    struct pack_entries map = pack_entries(call->result);
    pack_string(pack_key(&map, "version"), SHOAL_VERSION);
    pack_string(pack_key(&map, "kernel"), kernels_name());
    pack_uint(pack_key(&map, "threads"), stats.options.workers);

    struct pack_entries inner = pack_entries(pack_key(&map, "limits"));
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        pack_uint(pack_key(&inner, limits[i].name), limits[i].value);

    pack_uint(pack_key(&inner, "sessions"), stats.options.max_sessions);
    pack_uint(pack_key(&inner, "memory_bytes"), stats.options.max_memory);
    pack_uint(pack_key(&inner, "connections"), call->caller->service->max_connections);

    /* The rest tells of all sessions. */
    if (access_role_under(call->access, text_of("")) == ROLE_NONE) {
        pack_nil(pack_key(&map, "sessions"));
        return 0;
    }
    pack_uint(pack_key(&map, "sessions"), stats.store.sessions);
    inner = pack_entries(pack_key(&map, "memory"));
    pack_uint(pack_key(&inner, "sessions"), stats.loaded);
    pack_uint(pack_key(&inner, "bytes"), stats.loaded_bytes);
    inner = pack_entries(pack_key(&map, "store"));
    pack_bool(pack_key(&inner, "failing"), stats.disk_failing);
    pack_uint(pack_key(&inner, "commits"), stats.store.commits);
    pack_uint(pack_key(&inner, "bytes"), stats.store.bytes);
    pack_double(pack_key(&inner, "cpu_seconds"), stats.saving_seconds);
    return 0;
}

int command_cancel(struct call *call)
{
    uint64_t id;
    if (!value_uint(&call->params[0], &id))
        return error_set(call->error, SHOAL_EINVALID, "cancel takes the id of a request");
    pack_bool(call->result, caller_cancel(call->caller, id));
    return 0;
}
