#include "proto/frame.h"

#include <stdbool.h>

#define DOUBLE_FORMAT 0xcb
#define DOUBLE_SIZE 9

/* The formats 0xc0 to 0xdf. A size of 0 marks the one byte that MessagePack never uses. */
static const struct format {
    uint8_t type;
    uint8_t size;         /* of the head */
    uint8_t length_bytes; /* in the head, after its first byte */
    uint8_t length;       /* where that is fixed */
} formats[32] = {
    [0x00] = {MSGPACK_OBJECT_NIL, 1, 0, 0},
    [0x02] = {MSGPACK_OBJECT_BOOLEAN, 1, 0, 0},
    [0x03] = {MSGPACK_OBJECT_BOOLEAN, 1, 0, 0},
    [0x04] = {MSGPACK_OBJECT_BIN, 2, 1, 0},
    [0x05] = {MSGPACK_OBJECT_BIN, 3, 2, 0},
    [0x06] = {MSGPACK_OBJECT_BIN, 5, 4, 0},
    [0x07] = {MSGPACK_OBJECT_EXT, 3, 1, 0},
    [0x08] = {MSGPACK_OBJECT_EXT, 4, 2, 0},
    [0x09] = {MSGPACK_OBJECT_EXT, 6, 4, 0},
    [0x0a] = {MSGPACK_OBJECT_FLOAT32, 5, 0, 0},
    [0x0b] = {MSGPACK_OBJECT_FLOAT64, 9, 0, 0},
    [0x0c] = {MSGPACK_OBJECT_POSITIVE_INTEGER, 2, 0, 0},
    [0x0d] = {MSGPACK_OBJECT_POSITIVE_INTEGER, 3, 0, 0},
    [0x0e] = {MSGPACK_OBJECT_POSITIVE_INTEGER, 5, 0, 0},
    [0x0f] = {MSGPACK_OBJECT_POSITIVE_INTEGER, 9, 0, 0},
    [0x10] = {MSGPACK_OBJECT_NEGATIVE_INTEGER, 2, 0, 0},
    [0x11] = {MSGPACK_OBJECT_NEGATIVE_INTEGER, 3, 0, 0},
    [0x12] = {MSGPACK_OBJECT_NEGATIVE_INTEGER, 5, 0, 0},
    [0x13] = {MSGPACK_OBJECT_NEGATIVE_INTEGER, 9, 0, 0},
    [0x14] = {MSGPACK_OBJECT_EXT, 2, 0, 1},
    [0x15] = {MSGPACK_OBJECT_EXT, 2, 0, 2},
    [0x16] = {MSGPACK_OBJECT_EXT, 2, 0, 4},
    [0x17] = {MSGPACK_OBJECT_EXT, 2, 0, 8},
    [0x18] = {MSGPACK_OBJECT_EXT, 2, 0, 16},
    [0x19] = {MSGPACK_OBJECT_STR, 2, 1, 0},
    [0x1a] = {MSGPACK_OBJECT_STR, 3, 2, 0},
    [0x1b] = {MSGPACK_OBJECT_STR, 5, 4, 0},
    [0x1c] = {MSGPACK_OBJECT_ARRAY, 3, 2, 0},
    [0x1d] = {MSGPACK_OBJECT_ARRAY, 5, 4, 0},
    [0x1e] = {MSGPACK_OBJECT_MAP, 3, 2, 0},
    [0x1f] = {MSGPACK_OBJECT_MAP, 5, 4, 0},
};

static inline struct format format_of(uint8_t first)
{
    if (first < 0x80)
        return (struct format){MSGPACK_OBJECT_POSITIVE_INTEGER, 1, 0, 0};
    if (first >= 0xe0)
        return (struct format){MSGPACK_OBJECT_NEGATIVE_INTEGER, 1, 0, 0};
    if (first >= 0xc0)
        return formats[first - 0xc0];
    if (first >= 0xa0)
        return (struct format){MSGPACK_OBJECT_STR, 1, 0, first & 0x1f};
    return (struct format){first >= 0x90 ? MSGPACK_OBJECT_ARRAY : MSGPACK_OBJECT_MAP, 1, 0,
                           first & 0x0f};
}

static inline enum frame_status read_head(const char *data, size_t size, struct frame_head *head)
{
    if (size == 0)
        return FRAME_PARTIAL;
    struct format format = format_of((uint8_t)data[0]);
    if (format.size == 0)
        return FRAME_MALFORMED;
    if (size < format.size)
        return FRAME_PARTIAL;
    *head = (struct frame_head){format.type, format.size, format.length};
    for (unsigned i = 1; i <= format.length_bytes; i++)
        head->length = head->length << 8 | (uint8_t)data[i];
    return FRAME_COMPLETE;
}

enum frame_status frame_head(const char *data, size_t size, struct frame_head *head)
{
    return read_head(data, size, head);
}

static enum frame_status open_container(struct frame_scanner *scanner, struct frame_limits limits,
                                        struct frame_head head)
{
    size_t values = (size_t)head.length * (head.type == MSGPACK_OBJECT_MAP ? 2 : 1);
    scanner->values += values;
    if (scanner->values > limits.values || values > UINT32_MAX)
        return FRAME_TOO_MANY_VALUES;
    if (scanner->depth == LIMIT_FRAME_DEPTH)
        return FRAME_TOO_DEEP;
    scanner->left[++scanner->depth] = (uint32_t)values;
    return FRAME_COMPLETE;
}

/* Passes over a run of doubles, the usual content of a list. As their size is known, the processor
 * need not wait for one to find the next. */
static void skip_doubles(struct frame_scanner *scanner, const char *data, size_t size)
{
    size_t at = scanner->size;
    uint32_t left = scanner->left[scanner->depth];
    for (; left > 0 && at + DOUBLE_SIZE <= size && (uint8_t)data[at] == DOUBLE_FORMAT; left--)
        at += DOUBLE_SIZE;
    scanner->size = at;
    scanner->left[scanner->depth] = left;
}

enum frame_status frame_scan(struct frame_scanner *scanner, struct frame_limits limits,
                             const char *data, size_t size)
{
    if (size == 0) /* then `data` may be NULL */
        return FRAME_PARTIAL;
    if (scanner->size == 0)
        scanner->left[0] = 1;
    for (;;) {
        if (scanner->size > limits.bytes)
            return FRAME_TOO_LARGE;
        if (scanner->size > size)
            return FRAME_PARTIAL;
        while (scanner->left[scanner->depth] == 0) {
            if (scanner->depth == 0)
                return FRAME_COMPLETE;
            scanner->depth--;
        }

        struct frame_head head;
        enum frame_status status = read_head(data + scanner->size, size - scanner->size, &head);
        if (status != FRAME_COMPLETE)
            return status;
        scanner->left[scanner->depth]--;
        scanner->size += head.size;
        if (head.type != MSGPACK_OBJECT_ARRAY && head.type != MSGPACK_OBJECT_MAP) {
            scanner->size += head.length;
            continue;
        }
        status = open_container(scanner, limits, head);
        if (status != FRAME_COMPLETE)
            return status;
        skip_doubles(scanner, data, size);
    }
}

const char *frame_status_text(enum frame_status status)
{
    static const char *const texts[] = {
        [FRAME_COMPLETE] = "the frame is complete",
        [FRAME_PARTIAL] = "the frame is cut short",
        [FRAME_MALFORMED] = "the frame is not MessagePack",
        [FRAME_TOO_LARGE] = "the frame has more bytes than the limit",
        [FRAME_TOO_MANY_VALUES] = "the frame has more values than the limit",
        [FRAME_TOO_DEEP] = "the frame is nested more deeply than the limit",
    };
    return texts[status];
}
