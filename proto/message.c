#include "proto/message.h"

#include <stdio.h>

#include "proto/frame.h"
#include "proto/value.h"

/* The take_ functions read one thing off the front of `rest`. */

static void skip(struct text *rest, size_t size)
{
    rest->data += size;
    rest->size -= size;
}

static bool take_head(struct text *rest, struct frame_head *head)
{
    if (frame_head(rest->data, rest->size, head) != FRAME_COMPLETE)
        return false;
    skip(rest, head->size);
    return true;
}

static bool take_list(struct text *rest, uint32_t *length)
{
    struct frame_head head;
    if (!take_head(rest, &head) || head.type != MSGPACK_OBJECT_ARRAY)
        return false;
    *length = head.length;
    return true;
}

static bool take_text(struct text *rest, struct text *out)
{
    struct frame_head head;
    if (!take_head(rest, &head) ||
        (head.type != MSGPACK_OBJECT_STR && head.type != MSGPACK_OBJECT_BIN))
        return false;
    *out = (struct text){rest->data, head.length};
    skip(rest, head.length);
    return true;
}

static bool take_uint(struct text *rest, uint64_t *out)
{
    const char *start = rest->data;
    struct frame_head head;
    if (!take_head(rest, &head) || head.length > 0)
        return false;
    if (head.type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        *out = 0;
        for (const char *at = start + (head.size > 1); at < rest->data; at++)
            *out = *out << 8 | (uint8_t)*at;
        return true;
    }
    /* No zone is needed for a number. */
    msgpack_object value;
    return (head.type == MSGPACK_OBJECT_NEGATIVE_INTEGER || head.type == MSGPACK_OBJECT_FLOAT32 ||
            head.type == MSGPACK_OBJECT_FLOAT64) &&
           msgpack_unpack(start, head.size, NULL, NULL, &value) == MSGPACK_UNPACK_SUCCESS &&
           value_uint(&value, out);
}

/* An error is nil or [1, text]. */
static bool take_error(struct text *rest, struct text *out)
{
    struct frame_head head;
    uint64_t type;
    if (!take_head(rest, &head))
        return false;
    return head.type == MSGPACK_OBJECT_NIL ||
           (head.type == MSGPACK_OBJECT_ARRAY && head.length == 2 && take_uint(rest, &type) &&
            take_text(rest, out));
}

bool message_may_start_with(char first)
{
    uint8_t byte = (uint8_t)first;
    return byte == 0x93 || byte == 0x94 || byte == 0xdc || byte == 0xdd;
}

bool message_parse(const char *frame, size_t size, struct message *out)
{
    *out = (struct message){.body = {frame, size}};
    struct text *rest = &out->body;
    uint32_t length;
    uint64_t kind;
    if (!take_list(rest, &length) || !take_uint(rest, &kind) || kind > MESSAGE_NOTIFICATION)
        return false;
    out->kind = (enum message_kind)kind;
    if (kind == MESSAGE_NOTIFICATION)
        return length == 3 && take_text(rest, &out->method);
    if (length != 4 || !take_uint(rest, &out->id))
        return false;
    return kind == MESSAGE_REQUEST ? take_text(rest, &out->method) : take_error(rest, &out->error);
}

bool message_first_text(const struct message *message, struct text *out)
{
    struct text rest = message->body;
    uint32_t length;
    return take_list(&rest, &length) && length > 0 && take_text(&rest, out);
}

bool message_decode_body(const struct message *message, msgpack_zone *zone, msgpack_object *out)
{
    return msgpack_unpack(message->body.data, message->body.size, NULL, zone, out) ==
           MSGPACK_UNPACK_SUCCESS;
}

static void pack_start(struct pack *pack, enum message_kind kind, uint64_t id)
{
    pack_list(pack, 4);
    pack_uint(pack, kind);
    pack_uint(pack, id);
}

void message_pack_request(struct pack *pack, uint64_t id, const char *method)
{
    pack_start(pack, MESSAGE_REQUEST, id);
    pack_string(pack, method);
}

void message_pack_notification(struct pack *pack, const char *method)
{
    pack_list(pack, 3);
    pack_uint(pack, MESSAGE_NOTIFICATION);
    pack_string(pack, method);
}

void message_pack_reply(struct pack *pack, uint64_t id)
{
    pack_start(pack, MESSAGE_REPLY, id);
    pack_nil(pack);
}

void message_pack_error(struct pack *pack, uint64_t id, const struct error *error)
{
    char text[ERROR_TEXT_SIZE + 32];
    snprintf(text, sizeof text, "%s: %s", shoal_code_name(error->code), error->text);
    pack_start(pack, MESSAGE_REPLY, id);
    pack_list(pack, 2);
    pack_uint(pack, 1); /* "validation", to Neovim's client */
    pack_string(pack, text);
    pack_nil(pack);
}
