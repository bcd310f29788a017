#include "commands/gather.h"

#include <stdlib.h>

#include "base/failure.h"
#include "commands/dispatch.h"

#define MAX_CALL_BYTES ((size_t)2 * LIMIT_MERGE_SOURCES * LIMIT_NAME_BYTES)

void gather_release(struct gather *gather)
{
    if (!gather || --gather->references > 0)
        return;
    for (size_t i = 0; i < gather->n; i++)
        capture_fini(&gather->sources[i].capture);
    free(gather);
}

static int capture_source(struct request *request)
{
    struct source *source = container_of(request, struct source, request);
    int status = check_session(request->session, 0, &request->error);
    if (status == 0 && capture_init(&source->capture, &request->session->contents) < 0)
        status = error_no_memory(&request->error);
    return status;
}

static void on_nudged(struct request *request)
{
    gather_release(container_of(request, struct gather, nudge));
}

/* The last source hands its reference on to the request that wakes the call. If that cannot be
 * submitted, the target is not in memory, so no call waits. */
static void on_source_back(struct request *request)
{
    struct gather *gather = container_of(request, struct source, request)->gather;
    gather->nudge.done = on_nudged;
    if (--gather->missing > 0 ||
        sessions_submit(gather->sessions, text_of(gather->target), &gather->nudge) < 0)
        gather_release(gather);
}

static int copy_name(const msgpack_object *value, char *out, struct error *error)
{
    struct text name = {0};
    value_text(value, &name);
    if (check_session_name(name, error) < 0)
        return error->code;
    memcpy(out, name.data, name.size);
    return 0;
}

static int read_names(struct gather *gather, const msgpack_object *target,
                      const msgpack_object *sources, struct error *error)
{
    if (copy_name(target, gather->target, error) < 0)
        return error->code;
    for (size_t i = 0; i < gather->n; i++) {
        char *name = gather->sources[i].name;
        if (copy_name(&sources[i], name, error) < 0)
            return error->code;
        bool repeated = strcmp(name, gather->target) == 0;
        for (size_t j = 0; j < i; j++)
            repeated |= strcmp(name, gather->sources[j].name) == 0;
        if (repeated)
            return error_set(error, SHOAL_EINVALID,
                             "\"%s\" is named twice; the target and the sources must all differ",
                             name);
    }
    return 0;
}

static int plan(const struct command *command, const msgpack_object *root, struct gather **out,
                struct error *error)
{
    msgpack_object_array params;
    if (!value_list(root, &params) || params.size < 2)
        return command_usage(command, error);
    msgpack_object_array sources = {1, &params.ptr[command->source_param]};
    if (command->source_param > 0)
        value_list(sources.ptr, &sources);
    if (sources.size == 0 || sources.size > LIMIT_MERGE_SOURCES)
        return error_set(error, sources.size ? SHOAL_ETOO_LARGE : SHOAL_EINVALID,
                         "%s takes 1 to %d sources", command->name, LIMIT_MERGE_SOURCES);
    struct gather *gather = *out = calloc(1, sizeof *gather + sources.size * sizeof(struct source));
    if (!gather)
        return error_no_memory(error);
    gather->references = 1;
    gather->missing = gather->n = sources.size;
    return read_names(gather, &params.ptr[1 - command->source_param], sources.ptr, error);
}

static int check_sources(const struct gather *gather, struct access access, struct error *error)
{
    int status = 0;
    for (size_t i = 0; status == 0 && i < gather->n; i++) {
        struct text name = text_of(gather->sources[i].name);
        status = access_require(&access, access_role_on(&access, name), ROLE_READ, name, error);
    }
    return status;
}

int gather_plan(const struct caller *caller, const struct command *command,
                const struct message *message, struct gather **out, struct error *error)
{
    if (message->body.size > MAX_CALL_BYTES)
        return error_set(error, SHOAL_ETOO_LARGE, "%s takes at most %d sources", command->name,
                         LIMIT_MERGE_SOURCES);
    struct document params;
    int status = document_init(&params, message->body, error);
    if (status == 0)
        status = plan(command, &params.root, out, error);
    document_fini(&params);
    return status < 0 ? status : check_sources(*out, caller_access(caller), error);
}

int gather_start(struct gather *gather, const struct caller *caller, struct error *error)
{
    gather->sessions = caller->service->sessions;
    for (size_t i = 0; i < gather->n; i++) {
        struct source *source = &gather->sources[i];
        source->gather = gather;
        source->request.caller = caller;
        source->request.run = capture_source;
        source->request.done = on_source_back;
        if (sessions_submit(gather->sessions, text_of(source->name), &source->request) < 0)
            return error_no_memory(error);
        gather->references++;
    }
    return 0;
}

int source_decode(const struct source *source, struct contents *out, struct error *error)
{
    *out = (struct contents){0};
    if (source->request.error.code < 0) {
        *error = source->request.error;
        return error->code;
    }
    return capture_decode(&source->capture, out) < 0 ? error_no_memory(error) : 0;
}
