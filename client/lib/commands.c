/* The commands about the server as a whole, and any command untyped. */
#include "client/lib/call.h"

static void read_anything(struct reader reader, void *out)
{
    *(struct shoal_value *)out = read_value(reader, NULL);
}

int shoal_call(struct shoal_client *client, const char *method, const struct shoal_value *params,
               size_t n_params, struct shoal_value *result)
{
    struct request *request = call_begin(client, method, NULL, n_params);
    for (size_t i = 0; request && i < n_params; i++)
        write_value(&request->frame, &params[i]);
    return call_run(client, request, read_anything, result);
}

int shoal_ping(struct shoal_client *client)
{
    return shoal_call(client, "ping", NULL, 0, NULL);
}

static void read_info(struct reader reader, void *out)
{
    *(struct shoal_info *)out = (struct shoal_info){
        .version = read_text(reader, "version"),
        .kernel = read_text(reader, "kernel"),
        .threads = read_uint(reader, "threads"),
        .sessions = read_uint(reader, "sessions"),
        .limits = read_value(reader, "limits"),
    };
}

int shoal_info(struct shoal_client *client, struct shoal_info *out)
{
    return call_run(client, call_begin(client, "info", NULL, 0), read_info, out);
}

int shoal_watch(struct shoal_client *client, const char *pattern,
                const struct shoal_watch_options *options, shoal_event_callback *callback,
                void *context)
{
    const struct shoal_watch_options given = options ? *options : (struct shoal_watch_options){0};
    struct watch watch = {callback, context, given.after, .has_after = given.after != 0};
    struct request *request = call_begin_options(client, "watch", pattern);
    if (request) {
        option_double(&request->options, "score", given.score);
        option_double(&request->options, "silence", given.silence_s);
        request->watch = &watch;
    }
    return call_run(client, request, NULL, NULL);
}
