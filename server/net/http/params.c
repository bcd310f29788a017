#include "net/http/params.h"

#include <stdlib.h>

#include "base/failure.h"
#include "net/http/json.h"
#include "net/http/print.h"
#include "proto/array.h"
#include "proto/frame.h"
#include "proto/npy.h"

#define METRICS_SESSIONS "100"

struct query_reading {
    uint64_t allowed;
    uint64_t given;
    struct pairs *options;
    struct error *error;
};

/* The first value for an option counts. */
static void add_option(struct query_reading *reading, enum option_id option, const char *text)
{
    if (reading->given & OPTION_BIT(option))
        return;
    reading->given |= OPTION_BIT(option);
    pack_string(&reading->options->encoded, option_name(option));
    option_pack_typed(option, text, &reading->options->encoded);
    reading->options->n++;
}

static enum MHD_Result read_argument(void *context, enum MHD_ValueKind kind, const char *key,
                                     const char *value)
{
    (void)kind;
    struct query_reading *reading = context;
    enum option_id option;
    if (!*key && !value)
        return MHD_YES;
    if (option_find(text_of(key), reading->allowed, &option, reading->error) < 0)
        return MHD_NO;
    char *text = strdup(value                                           ? value
                        : option_specs[option].type == OPTION_TYPE_FLAG ? "true"
                                                                        : "");
    size_t size = text ? MHD_http_unescape(text) : 0;
    if (!text)
        error_no_memory(reading->error);
    else if (size != strlen(text))
        error_format(reading->error, SHOAL_EINVALID, "%s holds a NUL", key);
    else
        add_option(reading, option, text);
    free(text);
    return reading->error->code < 0 ? MHD_NO : MHD_YES;
}

int params_read_query(struct MHD_Connection *connection, const struct head *head,
                      const struct http_route *route, struct pairs *options, struct error *error)
{
    struct query_reading reading = {route->command->options, 0, options, error};
    error->code = 0;
    /* A browser comes back to the URL that it began with, so the header is the later word. */
    if (route->kind == ROUTE_EVENTS && head->last_event_id && *head->last_event_id)
        add_option(&reading, OPTION_AFTER_EVENT, head->last_event_id);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, read_argument, &reading);
    if (route->kind == ROUTE_METRICS)
        add_option(&reading, OPTION_LIMIT, METRICS_SESSIONS);
    return error->code;
}

/* Cuts one value off the front of `rest`. */
static int take_value(struct text *rest, struct text *value, struct error *error)
{
    struct frame_scanner scanner = {0};
    enum frame_status status = frame_scan(&scanner, FRAME_REQUEST_LIMITS, rest->data, rest->size);
    if (status != FRAME_COMPLETE)
        return error_set(error, status > FRAME_MALFORMED ? SHOAL_ETOO_LARGE : SHOAL_EINVALID,
                         "the body cannot be read: %s", frame_status_text(status));
    *value = (struct text){rest->data, scanner.size};
    *rest = (struct text){rest->data + scanner.size, rest->size - scanner.size};
    return 0;
}

static bool is_key(struct text encoded, const char *name)
{
    struct frame_head head;
    frame_head(encoded.data, encoded.size, &head);
    return name && (head.type == MSGPACK_OBJECT_STR || head.type == MSGPACK_OBJECT_BIN) &&
           text_is((struct text){encoded.data + head.size, head.length}, name);
}

/* The body is a map of the options and the param, or the param alone. */
static int split_body(struct text body, const char *name, struct text *param, struct pairs *options,
                      struct error *error)
{
    struct text whole;
    if (take_value(&body, &whole, error) < 0)
        return error->code;
    if (body.size > 0)
        return error_set(error, SHOAL_EINVALID, "the body holds more than one MessagePack value");
    struct frame_head head;
    frame_head(whole.data, whole.size, &head);
    if (head.type != MSGPACK_OBJECT_MAP) {
        *param = whole;
        return name ? 0 : error_set(error, SHOAL_EINVALID, "the body must be a map of options");
    }
    struct text rest = {whole.data + head.size, whole.size - head.size};
    for (struct text key, value; rest.size > 0;) {
        if (take_value(&rest, &key, error) < 0 || take_value(&rest, &value, error) < 0)
            return error->code;
        if (is_key(key, name)) {
            *param = value;
        } else {
            pack_raw(&options->encoded, key.data, key.size + value.size);
            options->n++;
        }
    }
    return 0;
}

static int pack_body(const char *name, struct text body, struct pairs *options, struct pack *out,
                     struct error *error)
{
    struct text param = {0};
    if (body.size > 0 && split_body(body, name, &param, options, error) < 0)
        return error->code;
    if (name && !param.data)
        return error_set(error, SHOAL_EINVALID, "the body must be a map with the key \"%s\"", name);
    pack_raw(out, param.data, param.size);
    return 0;
}

static int pack_json_body(const char *name, struct text body, struct pairs *options,
                          struct pack *out, struct error *error)
{
    if (text_starts_with(body, text_of(NPY_MAGIC)))
        return error_set(error, SHOAL_EINVALID, "send a .npy file with Content-Type: " TYPE_NPY);
    struct pack encoded = {0};
    int status = json_read(body, &encoded, error);
    if (status == 0)
        status = encoded.failed ? error_no_memory(error)
                                : pack_body(name, pack_contents(&encoded), options, out, error);
    pack_fini(&encoded);
    return status;
}

static int pack_npy_as_doubles(const struct npy_header *npy, const char *items, struct pack *out,
                               struct error *error)
{
    if (npy->n_rows * npy->n_columns > LIMIT_FRAME_BYTES / sizeof(double))
        return error_set(
            error, SHOAL_ETOO_LARGE,
            "as doubles, the array passes %u MiB; send fewer rows, or float32 in C order",
            LIMIT_FRAME_BYTES >> 20);
    array_pack_head(out, &(struct array){ARRAY_F64, npy->rank, npy->n_rows, npy->n_columns, NULL});
    for (size_t row = 0; row < npy->n_rows; row++) {
        for (size_t column = 0; column < npy->n_columns; column++) {
            size_t i =
                npy->is_by_column ? column * npy->n_rows + row : row * npy->n_columns + column;
            double number = npy_item(npy, items + i * npy->item_size);
            pack_raw(out, &number, sizeof number);
        }
    }
    return 0;
}

static int pack_npy_body(const char *name, struct text body, struct pack *out, struct error *error)
{
    if (!name || strcmp(name, "points") != 0)
        return error_set(error, SHOAL_EINVALID, "a .npy body is points, and this route takes none");
    if (!text_starts_with(body, text_of(NPY_MAGIC)))
        return error_set(error, SHOAL_EINVALID,
                         "the body is not a .npy file; if it is JSON or MessagePack, say so in "
                         "Content-Type");
    struct text rest = {body.data + strlen(NPY_MAGIC), body.size - strlen(NPY_MAGIC)};
    struct npy_header npy;
    if (npy_header_parse(rest, &npy, error) < 0)
        return error->code;
    rest = (struct text){rest.data + npy.size, rest.size - npy.size};
    size_t row_size = npy.n_columns * npy.item_size;
    if (rest.size / row_size != npy.n_rows || rest.size % row_size != 0)
        return error_set(error, SHOAL_EINVALID,
                         "the .npy header promises %llu rows of %zu bytes, but %zu bytes follow",
                         (unsigned long long)npy.n_rows, row_size, rest.size);

    struct array array = {.rank = npy.rank, .rows = npy.n_rows, .columns = npy.n_columns};
    const char type[] = {npy.is_big_endian ? '>' : '<', npy.kind, (char)('0' + npy.item_size)};
    if (npy.is_by_column || !array_type_parse((struct text){type, sizeof type}, &array.type))
        return pack_npy_as_doubles(&npy, rest.data, out, error);
    array_pack_head(out, &array);
    pack_raw(out, rest.data, rest.size);
    return 0;
}

int params_pack(const struct http_route *route, enum format format, struct text body,
                struct pairs *options, struct pack *out, struct error *error)
{
    const char *name = body_param(route->command);
    bool in_session = route->session[0];
    pack_list(out, in_session + (name != NULL) + 1);
    if (in_session)
        pack_string(out, route->session);
    int status;
    if (format == FORMAT_MSGPACK || body.size == 0)
        status = pack_body(name, body, options, out, error);
    else if (format == FORMAT_JSON)
        status = pack_json_body(name, body, options, out, error);
    else
        status = pack_npy_body(name, body, out, error);
    pack_map(out, options->n);
    pack_raw(out, options->encoded.data, options->encoded.size);
    return status == 0 && (out->failed || options->encoded.failed) ? error_no_memory(error)
                                                                   : status;
}
