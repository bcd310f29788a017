/* The commands that carry no points: each writes its params, and names a function that reads its
 * result. */
#include "client/lib/exchange.h"
#include "client/lib/reader.h"
#include "client/lib/writer.h"

typedef void result_reader(struct reader reader, void *out);

struct destination {
    result_reader *read;
    void *out;
};

static bool is_repeatable(const char *method)
{
    static const char *const methods[] = {"ping",   "info",     "create", "configure", "centers",
                                          "assign", "describe", "list",   "summary"};
    for (size_t i = 0; i < sizeof methods / sizeof *methods; i++)
        if (strcmp(method, methods[i]) == 0)
            return true;
    return false;
}

/* Starts a request whose params are `session`, unless NULL, and `n_more` that must follow. */
static struct request *begin(struct shoal_client *client, const char *method, const char *session,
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

static void finish(const struct request *request, const msgpack_object *result, msgpack_zone *zone,
                   struct error *error)
{
    const struct destination *destination = request->context;
    if (result && destination->out)
        destination->read((struct reader){result, zone, error}, destination->out);
}

/* Accepts the NULL of a `begin` that failed. */
static int call(struct shoal_client *client, struct request *request, result_reader *read,
                void *out)
{
    if (!request)
        return SHOAL_ENOMEM;
    struct destination destination = {read, out};
    request->finish = finish;
    request->context = &destination;
    return exchange_call(client, request);
}

static void read_anything(struct reader reader, void *out)
{
    *(struct shoal_value *)out = read_value(reader, NULL);
}

int shoal_call(struct shoal_client *client, const char *method, const struct shoal_value *params,
               size_t n_params, struct shoal_value *result)
{
    struct request *request = begin(client, method, NULL, n_params);
    for (size_t i = 0; request && i < n_params; i++)
        write_value(&request->frame, &params[i]);
    return call(client, request, read_anything, result);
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
    return call(client, begin(client, "info", NULL, 0), read_info, out);
}

static void read_description(struct reader reader, void *out)
{
    *(struct shoal_description *)out = (struct shoal_description){
        .name = read_text(reader, "name"),
        .dims = read_uint(reader, "dims"),
        .fields = read_names(reader, "fields"),
        .options = read_value(reader, "options"),
        .count = read_uint(reader, "count"),
        .weight = read_double(reader, "weight"),
        .rejected = read_uint(reader, "rejected"),
        .rejected_by_field = read_value(reader, "rejected_by_field"),
        .rejected_by_reason = read_value(reader, "rejected_by_reason"),
        .ignored_fields = read_names(reader, "ignored_fields"),
        .facilities = read_uint(reader, "facilities"),
        .capacity = read_uint(reader, "capacity"),
        .full = read_bool(reader, "full"),
        .bytes = read_uint(reader, "bytes"),
    };
}

static int set_options(struct shoal_client *client, const char *method, const char *session,
                       const struct shoal_session_options *options, struct shoal_description *out)
{
    struct request *request = begin(client, method, session, options != NULL);
    if (request && options) {
        struct pack_entries map = pack_entries(&request->frame);
        option_uint(&map, "dims", options->dims);
        option_names(&map, "fields", options->fields);
        option_uint(&map, "k", options->k);
        option_text(&map, "method", options->method);
        option_uint(&map, "capacity", options->capacity);
        option_uint(&map, "seed", options->seed);
        option_double(&map, "facility_cost", options->facility_cost);
    }
    return call(client, request, read_description, out);
}

int shoal_create(struct shoal_client *client, const char *session,
                 const struct shoal_session_options *options, struct shoal_description *out)
{
    return set_options(client, "create", session, options, out);
}

int shoal_configure(struct shoal_client *client, const char *session,
                    const struct shoal_session_options *options, struct shoal_description *out)
{
    return set_options(client, "configure", session, options, out);
}

int shoal_describe(struct shoal_client *client, const char *session, struct shoal_description *out)
{
    return call(client, begin(client, "describe", session, 0), read_description, out);
}

static void read_listing(struct reader reader, void *out)
{
    msgpack_object_array list = read_list(reader, "sessions");
    struct shoal_description *sessions = reader_allocate(reader, list.size, sizeof *sessions);
    for (size_t i = 0; sessions && i < list.size; i++)
        read_description(reader_at(reader, &list.ptr[i]), &sessions[i]);
    *(struct shoal_listing *)out =
        (struct shoal_listing){sessions, list.size, read_text(reader, "next")};
}

int shoal_list(struct shoal_client *client, const struct shoal_list_options *options,
               struct shoal_listing *out)
{
    struct request *request = begin(client, "list", NULL, options != NULL);
    if (request && options) {
        struct pack_entries map = pack_entries(&request->frame);
        option_text(&map, "prefix", options->prefix);
        option_text(&map, "after", options->after);
        option_uint(&map, "limit", options->limit);
    }
    return call(client, request, read_listing, out);
}

static void read_existed(struct reader reader, void *out)
{
    *(bool *)out = read_bool(reader, NULL);
}

int shoal_drop(struct shoal_client *client, const char *session, bool *existed)
{
    return call(client, begin(client, "drop", session, 0), read_existed, existed);
}

static void read_centers(struct reader reader, void *out)
{
    struct shoal_centers *model = out;
    *model = (struct shoal_centers){
        .revision = read_uint(reader, "revision"),
        .count = read_uint(reader, "count"),
        .fields = read_names(reader, "fields"),
        .cost = read_double(reader, "cost"),
        .opening_cost = read_double(reader, "opening_cost"),
    };
    model->centers = read_matrix(reader, "centers", &model->k, &model->dims);
    model->ids = read_integers(reader, "ids", model->k);
    model->weights = read_doubles(reader, "weights", model->k);
    model->radii = read_doubles(reader, "radii", model->k);
}

int shoal_centers(struct shoal_client *client, const char *session,
                  const struct shoal_centers_options *options, struct shoal_centers *out)
{
    struct request *request = begin(client, "centers", session, 1);
    if (!request)
        return SHOAL_ENOMEM;
    struct pack_entries map = pack_entries(&request->frame);
    option_bool(&map, "packed", true);
    if (options) {
        option_uint(&map, "k", options->k);
        option_double(&map, "max_age", options->max_age_s);
    }
    return call(client, request, read_centers, out);
}

static void read_summary(struct reader reader, void *out)
{
    struct shoal_summary *summary = out;
    summary->points = read_matrix(reader, "points", &summary->n_points, &summary->dims);
    summary->weights = read_doubles(reader, "weights", summary->n_points);
}

int shoal_summary(struct shoal_client *client, const char *session, struct shoal_summary *out)
{
    struct request *request = begin(client, "summary", session, 1);
    if (!request)
        return SHOAL_ENOMEM;
    struct pack_entries map = pack_entries(&request->frame);
    option_bool(&map, "packed", true);
    return call(client, request, read_summary, out);
}
