/* The commands that move and combine sessions. */
#include "client/lib/call.h"

static void read_part(struct reader reader, void *out)
{
    struct shoal_value data = read_value(reader, "data");
    reader_expect(reader, "data", data.kind == SHOAL_BYTES);
    *(struct shoal_part *)out = (struct shoal_part){
        .data = data.text,
        .size = data.size,
        .part = read_uint(reader, "part"),
        .parts = read_uint(reader, "parts"),
        .next = read_value(reader, "next"),
    };
}

int shoal_export(struct shoal_client *client, const char *session, const struct shoal_value *after,
                 struct shoal_part *out)
{
    struct request *request = call_begin_options(client, "export", session);
    if (request && after)
        write_value(pack_key(&request->options, "after"), after);
    return call_run(client, request, read_part, out);
}

static void read_import(struct reader reader, void *out)
{
    struct shoal_import *import = out;
    *import = (struct shoal_import){
        .part = read_uint(reader, "part"),
        .parts = read_uint(reader, "parts"),
        .is_complete = reader_has(reader, "name"),
    };
    if (import->is_complete)
        read_description(reader, &import->session);
}

/* Starts a request whose params are `session`, `operand` and the option `replace`. */
static struct request *begin_replacing(struct shoal_client *client, const char *method,
                                       const char *session, struct shoal_value operand,
                                       bool replace)
{
    struct request *request = call_begin(client, method, session, 2);
    if (!request)
        return NULL;
    write_value(&request->frame, &operand);
    request->options = pack_entries(&request->frame);
    option_bool(&request->options, "replace", replace);
    return request;
}

int shoal_import(struct shoal_client *client, const char *session, const void *data, size_t size,
                 bool replace, struct shoal_import *out)
{
    const struct shoal_value bytes = {SHOAL_BYTES, size, .text = data};
    return call_run(client, begin_replacing(client, "import", session, bytes, replace), read_import,
                    out);
}

int shoal_copy(struct shoal_client *client, const char *session, const char *new_name, bool replace,
               struct shoal_description *out)
{
    const struct shoal_value name = {SHOAL_TEXT, strlen(new_name), .text = new_name};
    return call_run(client, begin_replacing(client, "copy", session, name, replace),
                    read_description, out);
}

int shoal_merge(struct shoal_client *client, const char *session, struct shoal_names sources,
                struct shoal_description *out)
{
    struct producer *producer = producer_for(&client->producers, session);
    struct request *request = producer ? call_begin(client, "merge", session, 2) : NULL;
    if (!request)
        return client_out_of_memory(client);
    write_names(&request->frame, sources);
    request->options = pack_entries(&request->frame);
    request->producer = producer;
    request->repeatable = true;
    return call_run(client, request, read_description, out);
}
