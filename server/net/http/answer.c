#include "net/http/answer.h"

#include "net/http/json.h"
#include "net/http/print.h"
#include "proto/frame.h"

bool decoded_init(struct decoded *decoded, struct text encoded)
{
    if (!msgpack_zone_init(&decoded->zone, encoded.size < 256 ? 960 : 16U << 10))
        return false;
    if (message_decode_body(&(struct message){.body = encoded}, &decoded->zone, &decoded->root))
        return true;
    decoded_fini(decoded);
    return false;
}

void decoded_fini(struct decoded *decoded)
{
    msgpack_zone_destroy(&decoded->zone);
}

struct error error_of_reply(const struct message *reply)
{
    struct error error;
    int code = error_code_parse(reply->error.data, reply->error.size);
    size_t prefix = strlen(shoal_code_name(code)) + strlen(": ");
    error_format(&error, code, "%.*s", (int)(reply->error.size - prefix),
                 reply->error.data + prefix);
    return error;
}

static unsigned status_of(int code)
{
    switch (code) {
    case SHOAL_EINVALID:
        return MHD_HTTP_BAD_REQUEST;
    case SHOAL_EUNAUTHORIZED:
        return MHD_HTTP_UNAUTHORIZED;
    case SHOAL_EFORBIDDEN:
        return MHD_HTTP_FORBIDDEN;
    case SHOAL_EUNKNOWN_METHOD:
    case SHOAL_ENO_SESSION:
        return MHD_HTTP_NOT_FOUND;
    case SHOAL_ECONFLICT:
    case SHOAL_EEMPTY:
        return MHD_HTTP_CONFLICT;
    case SHOAL_ETOO_LARGE:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    default:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
}

static void set_body(struct answer *answer, enum format format, struct text encoded)
{
    struct decoded value;
    answer->type = format == FORMAT_JSON ? TYPE_JSON : TYPE_MSGPACK;
    if (format != FORMAT_JSON) {
        pack_raw(&answer->body, encoded.data, encoded.size);
    } else if (decoded_init(&value, encoded)) {
        json_write(&value.root, &answer->body);
        print_string(&answer->body, "\n");
        decoded_fini(&value);
    } else {
        answer->body.failed = true;
    }
}

/* `n` further keys and values, which are encoded in `more`, follow the error. */
static void set_error_body(struct answer *answer, enum format format, const struct error *error,
                           size_t n, struct text more)
{
    struct pack body = {0};
    pack_map(&body, 1 + n);
    pack_string(&body, "error");
    struct pack_entries map = pack_entries(&body);
    pack_string(pack_key(&map, "code"), shoal_code_name(error->code));
    pack_string(pack_key(&map, "message"), error->text);
    pack_raw(&body, more.data, more.size);
    if (body.failed)
        answer->body.failed = true;
    else
        set_body(answer, format, pack_contents(&body));
    pack_fini(&body);
}

void answer_error(struct answer *answer, enum format format, const struct error *error)
{
    if (!answer->status)
        answer->status = status_of(error->code);
    set_error_body(answer, format, error, 0, (struct text){0});
}

/* Whether an `add` accepted no row, and was no duplicate either. If so, it says why. */
static bool added_nothing(struct text encoded, struct error *error)
{
    struct decoded result;
    if (!decoded_init(&result, encoded))
        return false;
    uint64_t accepted = 0;
    bool duplicate = false;
    msgpack_object_array errors = {0};
    struct text reason = {0};
    value_uint(value_get(&result.root, "accepted"), &accepted);
    value_bool(value_get(&result.root, "duplicate"), &duplicate);
    value_list(value_get(&result.root, "errors"), &errors);
    if (errors.size > 0)
        value_text(&errors.ptr[0].via.array.ptr[1], &reason);
    decoded_fini(&result);
    if (accepted > 0 || duplicate)
        return false;
    error_format(error, SHOAL_EINVALID, "no row was accepted; %s%.*s",
                 reason.data ? "row 0: " : "none was sent", (int)reason.size,
                 reason.data ? reason.data : "");
    return true;
}

void answer_result(struct answer *answer, enum format format, const struct command *command,
                   const struct message *reply)
{
    struct text result = reply->body;
    struct error error;
    if (command->run == command_add && added_nothing(result, &error)) {
        struct frame_head map;
        frame_head(result.data, result.size, &map);
        answer->status = MHD_HTTP_UNPROCESSABLE_CONTENT;
        set_error_body(answer, format, &error, map.length,
                       (struct text){result.data + map.size, result.size - map.size});
    } else {
        answer->status = MHD_HTTP_OK;
        set_body(answer, format, result);
    }
}
