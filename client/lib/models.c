/* The commands about a session's model and summary. */
#include "client/lib/call.h"

/* For a call whose arrays come back packed. */
static struct request *begin_packed(struct shoal_client *client, const char *method,
                                    const char *session)
{
    struct request *request = call_begin_options(client, method, session);
    if (request)
        option_bool(&request->options, "packed", true);
    return request;
}

static const char *const *read_center_names(struct reader reader, size_t k)
{
    msgpack_object_array list = read_list(reader, "names");
    if (list.size == 0 || !reader_expect(reader, "names", list.size == k))
        return NULL;
    const char **names = reader_allocate(reader, k, sizeof *names);
    for (size_t i = 0; names && i < k; i++)
        names[i] = read_text(reader_at(reader, &list.ptr[i]), NULL);
    return names;
}

static const struct shoal_examples *read_examples(struct reader reader, size_t k, size_t dims)
{
    msgpack_object_array points = read_list(reader, "examples");
    msgpack_object_array rows = read_list(reader, "example_rows");
    if (points.size == 0 || !reader_expect(reader, "examples", points.size == k && rows.size == k))
        return NULL;
    struct shoal_examples *examples = reader_allocate(reader, k, sizeof *examples);
    for (size_t i = 0; examples && i < k; i++) {
        struct reader own_rows = reader_at(reader, &rows.ptr[i]);
        size_t n = read_size(own_rows, NULL);
        examples[i] = (struct shoal_examples){
            n, read_doubles(reader_at(reader, &points.ptr[i]), NULL, n * dims),
            read_integers(own_rows, NULL, n)};
    }
    return examples;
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
        .pinned = read_bool(reader, "pinned"),
    };
    model->centers = read_matrix(reader, "centers", &model->k, &model->dims);
    model->ids = read_integers(reader, "ids", model->k);
    model->weights = read_doubles(reader, "weights", model->k);
    model->radii = read_doubles(reader, "radii", model->k);
    model->names = read_center_names(reader, model->k);
    model->examples = read_examples(reader, model->k, model->dims);
    if (model->k && reader_has(reader, "scale"))
        model->scale = read_doubles(reader, "scale", model->dims);
}

int shoal_centers(struct shoal_client *client, const char *session,
                  const struct shoal_centers_options *options, struct shoal_centers *out)
{
    struct request *request = begin_packed(client, "centers", session);
    if (request)
        options_solve(&request->options, options ? options : &(struct shoal_centers_options){0});
    return call_run(client, request, read_centers, out);
}

static void read_summary(struct reader reader, void *out)
{
    struct shoal_summary *summary = out;
    summary->points = read_matrix(reader, "points", &summary->n_points, &summary->dims);
    summary->weights = read_doubles(reader, "weights", summary->n_points);
}

int shoal_summary(struct shoal_client *client, const char *session, struct shoal_summary *out)
{
    return call_run(client, begin_packed(client, "summary", session), read_summary, out);
}

static void read_curve(struct reader reader, void *out)
{
    size_t n = read_size(reader, "costs");
    *(struct shoal_curve *)out =
        (struct shoal_curve){{read_doubles(reader, "costs", n), n}, read_uint(reader, "k")};
}

int shoal_curve(struct shoal_client *client, const char *session, double max_age_s,
                struct shoal_curve *out)
{
    struct request *request = begin_packed(client, "curve", session);
    if (request)
        options_solve(&request->options, &(struct shoal_centers_options){.max_age_s = max_age_s});
    return call_run(client, request, read_curve, out);
}

static void read_labels(struct reader reader, void *out)
{
    size_t n = read_size(reader, "labels");
    *(struct shoal_labels *)out = (struct shoal_labels){
        .revision = read_uint(reader, "revision"),
        .start = read_uint(reader, "start"),
        .labels = read_integers(reader, "labels", n),
        .n_labels = n,
        .next = read_uint(reader, "next"),
    };
}

int shoal_labels(struct shoal_client *client, const char *session, uint64_t start, uint64_t limit,
                 struct shoal_labels *out)
{
    struct request *request = begin_packed(client, "labels", session);
    if (request) {
        option_uint(&request->options, "start", start);
        option_uint(&request->options, "limit", limit);
    }
    return call_run(client, request, read_labels, out);
}

static void read_revision(struct reader reader, void *out)
{
    *(uint64_t *)out = read_uint(reader, "revision");
}

int shoal_pin(struct shoal_client *client, const char *session, uint64_t *revision)
{
    return call_run(client, call_begin(client, "pin", session, 0), read_revision, revision);
}

int shoal_unpin(struct shoal_client *client, const char *session, uint64_t *revision)
{
    return call_run(client, call_begin(client, "unpin", session, 0), read_revision, revision);
}
