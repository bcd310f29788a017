/* Commands that move sessions about, and combine them. */
#include <stdlib.h>

#include "base/checksum.h"
#include "base/failure.h"
#include "commands/gather.h"
#include "sessions/merging.h"

int command_export(struct call *call)
{
    struct pack_entries map = pack_entries(call->result);
    return transfer_export(&call->session->transfers, &call->session->contents,
                           option_text(&call->options, OPTION_AFTER), &map, call->error);
}

static int check_vacant(const struct call *call)
{
    const struct session *session = call->session;
    if ((session->contents.state || session->damaged) &&
        !option_flag(&call->options, OPTION_REPLACE))
        return error_set(call->error, SHOAL_ECONFLICT,
                         "session \"%s\" exists; choose another name, or say replace",
                         session->name);
    return 0;
}

static int replace(struct call *call, struct contents *contents, struct pack_entries *map)
{
    int status = session_replace(call->session, contents, call->error);
    if (status == 0)
        session_describe(call->session, map);
    return status;
}

/* What the import replaces does not count, since it will go. */
static int check_room_for_part(const struct call *call, struct text part)
{
    const struct session *session = call->session;
    return session_check_size(session, transfers_bytes(session->transfers) + part.size,
                              call->error);
}

int command_import(struct call *call)
{
    struct text part;
    if (!value_text(&call->params[1], &part))
        return error_set(call->error, SHOAL_EINVALID, "import takes the data of one part, not %s",
                         value_kind(&call->params[1]));
    struct import_progress progress;
    struct contents contents = {0};
    int status = check_vacant(call);
    if (status == 0)
        status = check_room_for_part(call, part);
    if (status == 0)
        status =
            transfer_import(&call->session->transfers, part, &progress, &contents, call->error);
    if (status == 0) {
        struct pack_entries map = pack_entries(call->result);
        pack_uint(pack_key(&map, "part"), progress.received);
        pack_uint(pack_key(&map, "parts"), progress.parts);
        if (contents.state)
            status = replace(call, &contents, &map);
    }
    contents_fini(&contents);
    return status;
}

int command_copy(struct call *call)
{
    struct contents contents;
    struct pack_entries map = pack_entries(call->result);
    int status = source_decode(&call->gather->sources[0], &contents, call->error);
    if (status == 0)
        status = check_vacant(call);
    if (status == 0)
        status = replace(call, &contents, &map);
    contents_fini(&contents);
    return status;
}

static int merge(struct call *call, const struct stamp *stamp)
{
    const struct gather *gather = call->gather;
    struct merge_source *sources = calloc(gather->n + 1, sizeof *sources);
    if (!sources)
        return error_no_memory(call->error);
    int status = 0;
    for (size_t i = 0; status == 0 && i < gather->n; i++) {
        sources[i].name = gather->sources[i].name;
        status = source_decode(&gather->sources[i], &sources[i].contents, call->error);
    }
    if (status == 0)
        status = session_merge(call->session, sources, gather->n, stamp, call->error);
    for (size_t i = 0; i < gather->n; i++)
        contents_fini(&sources[i].contents);
    free(sources);
    return status;
}

int command_merge(struct call *call)
{
    struct stamp stamp;
    if (call_stamp(call, &stamp) < 0)
        return call->error->code;
    /* A retry is known by the names alone: the sources may have changed since, or be gone. */
    for (size_t i = 0; i < call->gather->n; i++) {
        const char *name = call->gather->sources[i].name;
        stamp.checksum = checksum(name, strlen(name), stamp.checksum);
    }
    const struct state *state = call->session->contents.state;
    int status = marks_check(state ? &state->marks : &(struct marks){0}, &stamp, &(uint64_t){0},
                             call->error);
    bool duplicate = status == MARK_DUPLICATE;
    if (status == 0)
        status = merge(call, &stamp);
    if (status < 0)
        return status;
    struct pack_entries map = pack_entries(call->result);
    session_describe(call->session, &map);
    pack_bool(pack_key(&map, "duplicate"), duplicate);
    return 0;
}
