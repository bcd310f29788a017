/* The commands that carry points, `add` and `assign`, blocking or pipelined. */
#include "client/lib/exchange.h"
#include "client/lib/reader.h"
#include "client/lib/writer.h"
#include "proto/array.h"

static int check_batch(const struct shoal_batch *batch, struct error *error)
{
    if (batch->dims < 1 || batch->dims > LIMIT_DIMS)
        return error_set(error, SHOAL_EINVALID, "a batch needs 1 to %d dimensions, not %zu",
                         LIMIT_DIMS, batch->dims);
    if (batch->n_points > LIMIT_FRAME_BYTES / sizeof(float) / batch->dims)
        return error_set(error, SHOAL_ETOO_LARGE,
                         "%zu points of %zu dimensions are over the limit of %u bytes; send "
                         "smaller batches",
                         batch->n_points, batch->dims, LIMIT_FRAME_BYTES);
    return 0;
}

/* Writes the request up to the options that only one of the commands has. */
static struct request *begin_batch(struct shoal_client *client, const char *method,
                                   const char *session, const struct shoal_batch *batch)
{
    if (check_batch(batch, &client->error))
        return NULL;
    struct request *request = client_begin(client, method, 3);
    if (!request)
        return NULL;
    const struct array points = {batch->type == SHOAL_F32 ? ARRAY_F32 : ARRAY_F64, 2,
                                 batch->n_points, batch->dims, batch->points};
    pack_string(&request->frame, session);
    array_pack(&request->frame, &points, true);
    request->options = pack_entries(&request->frame);
    option_names(&request->options, "fields", batch->fields);
    request->repeatable = true;
    request->n_points = batch->n_points;
    return request;
}

static struct request *begin_add(struct shoal_client *client, const char *session,
                                 const struct shoal_batch *batch,
                                 const struct shoal_add_options *options)
{
    struct producer *producer = producer_for(&client->producers, session);
    if (!producer) {
        client_out_of_memory(client);
        return NULL;
    }
    struct request *request = begin_batch(client, "add", session, batch);
    if (!request)
        return NULL;
    request->producer = producer;
    const struct shoal_add_options given = options ? *options : (struct shoal_add_options){0};
    struct pack_entries *map = &request->options;
    request->wants_labels = given.assign;
    option_bool(map, "assign", given.assign);
    option_uint(map, "top", given.top);
    option_bool(map, "explain", given.explain);
    option_numbers(map, "weights", (struct shoal_numbers){batch->weights, batch->n_points}, true);
    option_numbers(map, "time", (struct shoal_numbers){batch->times, batch->n_points}, true);
    option_double(map, "time", batch->times ? 0 : given.time);
    return request;
}

static struct request *begin_assign(struct shoal_client *client, const char *session,
                                    const struct shoal_batch *batch,
                                    const struct shoal_assign_options *options)
{
    struct request *request = begin_batch(client, "assign", session, batch);
    if (!request)
        return NULL;
    request->wants_labels = true;
    const struct shoal_assign_options given = options ? *options : (struct shoal_assign_options){0};
    options_solve(&request->options, &(struct shoal_centers_options){.k = given.k,
                                                                     .max_age_s = given.max_age_s,
                                                                     .objective = given.objective,
                                                                     .on = given.on,
                                                                     .refine = given.refine});
    option_uint(&request->options, "top", given.top);
    option_bool(&request->options, "explain", given.explain);
    return request;
}

static void read_row_errors(struct reader reader, size_t n_points, struct shoal_outcome *out)
{
    msgpack_object_array list = read_list(reader, "errors");
    struct shoal_row_error *errors = reader_allocate(reader, list.size, sizeof *errors);
    for (size_t i = 0; errors && i < list.size; i++) {
        msgpack_object_array pair = read_list(reader_at(reader, &list.ptr[i]), NULL);
        if (pair.size == 2) {
            errors[i].row = read_uint(reader_at(reader, &pair.ptr[0]), NULL);
            errors[i].reason = read_text(reader_at(reader, &pair.ptr[1]), NULL);
        }
        reader_expect(reader, "errors", errors[i].reason && errors[i].row < n_points);
    }
    out->errors = errors;
    out->n_errors = list.size;
}

static void read_labels(struct reader reader, size_t n, struct shoal_outcome *out)
{
    out->labels = read_integers(reader, "labels", n);
    out->distances = read_doubles(reader, "distances", n);
    out->scores = read_doubles(reader, "scores", n);
    out->names = read_cluster_names(reader, "names");
    if (n && reader_has(reader, "top_labels")) {
        out->top = read_size(reader, "top_labels") / n;
        out->top_labels = read_integers(reader, "top_labels", n * out->top);
        out->top_distances = read_doubles(reader, "top_distances", n * out->top);
    }
    if (n && reader_has(reader, "shares")) {
        out->dims = read_size(reader, "shares") / n;
        out->shares = read_doubles(reader, "shares", n * out->dims);
    }
}

static void read_outcome(struct reader reader, const struct request *request,
                         struct shoal_outcome *out)
{
    size_t n = request->n_points;
    *out = (struct shoal_outcome){
        .rejected = read_uint(reader, "rejected"),
        .accepted = read_uint(reader, "accepted"),
        .count = read_uint(reader, "count"),
        .first_row = read_uint(reader, "first_row"),
        .duplicate = read_bool(reader, "duplicate"),
        .full = read_bool(reader, "full"),
        .dims = read_uint(reader, "dims"),
        .fields = read_names(reader, "fields"),
        .revision = read_uint(reader, "revision"),
    };
    reader_expect(reader, "rejected", out->rejected <= n);
    read_row_errors(reader, n, out);
    /* The caller sent this batch once, and should not have to know of our retries. */
    if (out->duplicate)
        out->accepted = n - out->rejected;
    if (request->wants_labels)
        read_labels(reader, n, out);
}

static void finish_call(const struct request *request, const msgpack_object *result,
                        msgpack_zone *zone, struct error *error)
{
    if (result && request->context)
        read_outcome((struct reader){result, zone, error}, request, request->context);
}

static void finish_sent(const struct request *request, const msgpack_object *result,
                        msgpack_zone *zone, struct error *error)
{
    struct shoal_outcome outcome;
    if (result)
        read_outcome((struct reader){result, zone, error}, request, &outcome);
    request->callback(request->context, error->code, error->code ? NULL : &outcome);
}

static void ignore_outcome(void *context, int code, const struct shoal_outcome *outcome)
{
    (void)context, (void)code, (void)outcome;
}

/* This and send_batch accept the NULL of a request that could not be begun. */
static int call_batch(struct shoal_client *client, struct request *request,
                      struct shoal_outcome *out)
{
    if (!request)
        return client->error.code;
    request->finish = finish_call;
    request->context = out;
    return exchange_call(client, request);
}

static int send_batch(struct shoal_client *client, struct request *request,
                      shoal_callback *callback, void *context)
{
    if (!request)
        return client->error.code;
    request->finish = finish_sent;
    request->callback = callback ? callback : ignore_outcome;
    request->context = context;
    return exchange_send(client, request);
}

int shoal_add(struct shoal_client *client, const char *session, const struct shoal_batch *batch,
              const struct shoal_add_options *options, struct shoal_outcome *out)
{
    return call_batch(client, begin_add(client, session, batch, options), out);
}

int shoal_assign(struct shoal_client *client, const char *session, const struct shoal_batch *batch,
                 const struct shoal_assign_options *options, struct shoal_outcome *out)
{
    return call_batch(client, begin_assign(client, session, batch, options), out);
}

int shoal_send_add(struct shoal_client *client, const char *session,
                   const struct shoal_batch *batch, const struct shoal_add_options *options,
                   shoal_callback *callback, void *context)
{
    return send_batch(client, begin_add(client, session, batch, options), callback, context);
}

int shoal_send_assign(struct shoal_client *client, const char *session,
                      const struct shoal_batch *batch, const struct shoal_assign_options *options,
                      shoal_callback *callback, void *context)
{
    return send_batch(client, begin_assign(client, session, batch, options), callback, context);
}
