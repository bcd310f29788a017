#include "net/http/head.h"

#include <strings.h>

#define MSGPACK_TYPES TYPE_MSGPACK ", application/x-msgpack, application/vnd.msgpack"

static enum MHD_Result note_header(void *head, enum MHD_ValueKind kind, const char *name,
                                   size_t name_size, const char *value, size_t value_size)
{
    (void)kind, (void)value_size;
#define KNOWN(name, member)                                   \
    {                                                         \
        name, sizeof(name) - 1, offsetof(struct head, member) \
    }
    static const struct {
        const char *name;
        size_t size, offset;
    } known[] = {
        KNOWN("Host", host),
        KNOWN("Origin", origin),
        KNOWN("Sec-Fetch-Site", fetch_site),
        KNOWN("Sec-Fetch-Mode", fetch_mode),
        KNOWN("Authorization", authorization),
        KNOWN("Content-Type", content_type),
        KNOWN("Content-Length", content_length),
        KNOWN("Content-Encoding", content_encoding),
        KNOWN("Accept", accept),
        KNOWN("If-None-Match", if_none_match),
        KNOWN("Last-Event-ID", last_event_id),
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (name_size == known[i].size && strcasecmp(name, known[i].name) == 0)
            *(const char **)((char *)head + known[i].offset) = value;
    return MHD_YES;
}

struct head head_read(struct MHD_Connection *connection)
{
    struct head head = {0};
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, note_header, &head);
    return head;
}

bool list_has(const char *list, struct text word)
{
    while (list && *(list += strspn(list, ", "))) {
        size_t size = strcspn(list, ", ");
        if (size == word.size && strncasecmp(list, word.data, size) == 0)
            return true;
        list += size;
    }
    return false;
}

struct text head_token(const struct head *head)
{
    const char *scheme = "Bearer ";
    if (!head->authorization || strncasecmp(head->authorization, scheme, strlen(scheme)) != 0)
        return (struct text){0};
    const char *token = head->authorization + strlen(scheme);
    return text_of(token + strspn(token, " "));
}

static struct text media_type(const char *header)
{
    return (struct text){header, strcspn(header, ";, ")};
}

int head_body_format(const struct head *head, enum format *out, struct error *error)
{
    static const char *const types[] = {
        /* The others are what curl and fetch() send unless they are told. */
        [FORMAT_JSON] = TYPE_JSON ", application/x-www-form-urlencoded, text/plain",
        [FORMAT_MSGPACK] = MSGPACK_TYPES,
        [FORMAT_NPY] = TYPE_NPY ", application/octet-stream",
    };
    if (head->content_encoding && strcasecmp(head->content_encoding, "identity") != 0)
        return error_set(error, SHOAL_EINVALID, "send the body without a Content-Encoding");
    struct text type = media_type(head->content_type ? head->content_type : TYPE_JSON);
    for (*out = 0; *out < sizeof types / sizeof *types; ++*out)
        if (list_has(types[*out], type))
            return 0;
    *out = FORMAT_JSON;
    return error_set(error, SHOAL_EINVALID,
                     "a body is " TYPE_JSON ", " TYPE_MSGPACK " or " TYPE_NPY ", not \"%.*s\"",
                     TEXT_ARGS(type));
}

/* The client's first choice decides. */
enum format head_reply_format(const struct head *head)
{
    return head->accept && list_has(MSGPACK_TYPES, media_type(head->accept)) ? FORMAT_MSGPACK
                                                                             : FORMAT_JSON;
}
