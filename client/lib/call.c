#include "client/lib/call.h"

#include "client/lib/exchange.h"

struct destination {
    result_reader *read;
    void *out;
};

static bool is_repeatable(const char *method)
{
    static const char *const methods[] = {"ping",   "info",     "create", "configure", "centers",
                                          "assign", "describe", "list",   "summary",   "curve",
                                          "labels", "pin",      "unpin",  "export",    "watch"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(method, methods[i]) == 0)
            return true;
    return false;
}

struct request *call_begin(struct shoal_client *client, const char *method, const char *session,
                           size_t n_more)
{
    struct request *request = client_begin(client, method, (session != NULL) + n_more);
    if (!request)
        return NULL;
    request->repeatable = is_repeatable(method);
    if (session)
        pack_string(&request->frame, session);
    return request;
}

struct request *call_begin_options(struct shoal_client *client, const char *method,
                                   const char *session)
{
    struct request *request = call_begin(client, method, session, 1);
    if (request)
        request->options = pack_entries(&request->frame);
    return request;
}

static void finish(const struct request *request, const msgpack_object *result, msgpack_zone *zone,
                   struct error *error)
{
    const struct destination *destination = request->context;
    if (result && destination->out)
        destination->read((struct reader){result, zone, error}, destination->out);
}

int call_run(struct shoal_client *client, struct request *request, result_reader *read, void *out)
{
    if (!request)
        return SHOAL_ENOMEM;
    struct destination destination = {read, out};
    request->finish = finish;
    request->context = &destination;
    return exchange_call(client, request);
}
