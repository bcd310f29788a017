/* RFC 8259, by recursive descent. Each read_ function starts on the first byte of its value and
 * returns the byte after it, or NULL once it has noted a problem. */
#include <nettle/base64.h>
#include <stdlib.h>
#include <unistr.h>

#include "net/http/json.h"
#include "proto/decimal.h"
#include "proto/limits.h"

#define LIST_32 '\xdd'
#define MAP_32 '\xdf'
#define STR_32 '\xdb'
#define BIN_32 '\xc6'
#define HEAD_BYTES 5

struct reader {
    const char *end;
    struct pack *out;
    unsigned depth;
    const char *problem, *problem_at;
};

static const char *read_value(struct reader *reader, const char *at);

static const char *expected(struct reader *reader, const char *at, const char *what)
{
    reader->problem = what;
    reader->problem_at = at;
    return NULL;
}

static const char *skip_space(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
        at++;
    return at;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* A length is known only at the end, so each head takes the widest form and is filled in then. */
static size_t open_head(struct pack *out)
{
    pack_extend(out, HEAD_BYTES);
    return out->size;
}

static void close_head(struct pack *out, size_t start, char format, size_t length)
{
    const char head[HEAD_BYTES] = {format, (char)(length >> 24), (char)(length >> 16),
                                   (char)(length >> 8), (char)length};
    if (!out->failed)
        memcpy(out->data + start - HEAD_BYTES, head, HEAD_BYTES);
}

static const char *read_word(struct reader *reader, const char *at, const char *word, char byte)
{
    if (strncmp(at, word, strlen(word)) != 0)
        return expected(reader, at, "a value");
    pack_raw(reader->out, &byte, 1);
    return at + strlen(word);
}

static const char *read_number(struct reader *reader, const char *start)
{
    bool negative = *start == '-';
    const char *digits = start + negative;
    const char *at = digits;
    uint64_t whole = 0;
    bool overflow = false;
    for (; is_digit(*at); at++)
        overflow |= __builtin_mul_overflow(whole, 10, &whole) ||
                    __builtin_add_overflow(whole, *at - '0', &whole);
    if (at == digits)
        return expected(reader, start, "a value");
    if (*digits == '0' && at > digits + 1)
        return expected(reader, start, "a number without a leading zero");
    if (*at == '.' && !is_digit(at[1]))
        return expected(reader, at + 1, "a digit");

    double number;
    bool is_integer = *at != '.' && (*at | 0x20) != 'e' && !overflow;
    if (is_integer && !negative)
        pack_uint(reader->out, whole);
    else if (is_integer && whole > 0 && whole <= INT64_MAX)
        pack_int(reader->out, -(int64_t)whole);
    else if ((at = decimal_scan(start, reader->end, '.', &number)))
        pack_double(reader->out, number);
    return at ? at : expected(reader, start, "a shorter number");
}

/* The unit that "\uXXXX" spells, or -1. */
static long utf16_unit(const char *at)
{
    char hex[5] = "";
    if (at[0] != '\\' || at[1] != 'u' || strnlen(at + 2, 4) < 4)
        return -1;
    memcpy(hex, at + 2, 4);
    return strspn(hex, "0123456789abcdefABCDEF") == 4 ? strtol(hex, NULL, 16) : -1;
}

static const char *read_escape(struct reader *reader, const char *at)
{
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
    if (letter) {
        pack_raw(reader->out, &"\"\\/\b\f\n\r\t"[letter - letters], 1);
        return at + 2;
    }
    long character = utf16_unit(at);
    long low = character >> 10 == 0xd800 >> 10 ? utf16_unit(at + 6) : -1;
    bool is_pair = low >> 10 == 0xdc00 >> 10;
    if (is_pair)
        character = 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff);
    uint8_t bytes[4];
    int size = character < 0 ? -1 : u8_uctomb(bytes, (ucs4_t)character, sizeof bytes);
    if (size < 0)
        return expected(reader, at, "an escape that spells a character");
    pack_raw(reader->out, bytes, (size_t)size);
    return at + (is_pair ? 12 : 6);
}

static const char *read_string(struct reader *reader, const char *at)
{
    size_t start = open_head(reader->out);
    for (at++; at && *at != '"';) {
        const char *run = at;
        uint8_t seen = 0;
        for (; (uint8_t)*at >= ' ' && *at != '"' && *at != '\\'; at++)
            seen |= (uint8_t)*at;
        const uint8_t *bad =
            seen < 0x80 ? NULL : u8_check((const uint8_t *)run, (size_t)(at - run));
        if (bad)
            return expected(reader, (const char *)bad, "UTF-8");
        pack_raw(reader->out, run, (size_t)(at - run));
        if (*at == '\\')
            at = read_escape(reader, at);
        else if (*at != '"')
            return expected(reader, at, "a closing quote");
    }
    close_head(reader->out, start, STR_32, reader->out->size - start);
    return at ? at + 1 : NULL;
}

/* The string that was written last, given where its head starts. */
static struct text last_string(const struct pack *out, size_t head)
{
    size_t start = head + HEAD_BYTES;
    return out->failed ? text_of("") : (struct text){out->data + start, out->size - start};
}

/* Turns that string into bin, in place; into an empty one if it is not base64. */
static bool decode_base64(struct pack *out, size_t head)
{
    struct text text = last_string(out, head);
    struct base64_decode_ctx context;
    size_t size;
    base64_decode_init(&context);
    bool decoded =
        base64_decode_update(&context, &size, (uint8_t *)text.data, text.size, text.data) &&
        base64_decode_final(&context);
    size = decoded ? size : 0;
    out->size -= text.size - size;
    close_head(out, head + HEAD_BYTES, BIN_32, size);
    return decoded;
}

/* A record may have a tag called "data", so bad base64 matters only beside a shape or at the top.
 */
struct members {
    bool needs_base64;
    const char *bad_base64;
};

static const char *read_member(struct reader *reader, const char *at, struct members *members)
{
    size_t head = reader->out->size;
    if (*at != '"')
        return expected(reader, at, "a key in double quotes");
    if (!(at = read_string(reader, at)))
        return NULL;
    bool is_data = text_is(last_string(reader->out, head), "data");
    members->needs_base64 |= text_is(last_string(reader->out, head), "shape");
    if (*(at = skip_space(at)) != ':')
        return expected(reader, at, "a colon");

    const char *value = skip_space(at + 1);
    head = reader->out->size;
    at = read_value(reader, value);
    if (at && is_data && *value == '"' && !decode_base64(reader->out, head))
        members->bad_base64 = value;
    if (members->needs_base64 && members->bad_base64)
        return expected(reader, members->bad_base64, "base64");
    return at;
}

static const char *read_container(struct reader *reader, const char *at)
{
    bool is_map = *at == '{';
    char closer = is_map ? '}' : ']';
    if (++reader->depth > LIMIT_FRAME_DEPTH)
        return expected(reader, at, "less nesting");
    struct members members = {.needs_base64 = reader->depth == 1};
    size_t start = open_head(reader->out);
    size_t n = 0;
    for (at = skip_space(at + 1); *at != closer; at = skip_space(at), n++) {
        if (n > 0 && *at != ',')
            return expected(reader, at, is_map ? "a comma or }" : "a comma or ]");
        if (n > 0)
            at = skip_space(at + 1);
        if (!(at = is_map ? read_member(reader, at, &members) : read_value(reader, at)))
            return NULL;
    }
    close_head(reader->out, start, is_map ? MAP_32 : LIST_32, n);
    reader->depth--;
    return at + 1;
}

static const char *read_value(struct reader *reader, const char *at)
{
    switch (*at) {
    case '[':
    case '{':
        return read_container(reader, at);
    case '"':
        return read_string(reader, at);
    case 'n':
        return read_word(reader, at, "null", '\xc0');
    case 'f':
        return read_word(reader, at, "false", '\xc2');
    case 't':
        return read_word(reader, at, "true", '\xc3');
    default:
        return read_number(reader, at);
    }
}

static int report(const struct reader *reader, const char *json, struct error *error)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *at = json; at < reader->problem_at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    return error_set(error, SHOAL_EINVALID,
                     "malformed JSON at line %zu, column %zu (byte %td): expected %s%s", line,
                     column, reader->problem_at - json, reader->problem,
                     reader->problem_at == reader->end ? ", but the body ends" : "");
}

int json_read(struct text json, struct pack *out, struct error *error)
{
    struct reader reader = {.end = json.data + json.size, .out = out};
    const char *at = read_value(&reader, skip_space(json.data + text_bom_size(json)));
    if (at && skip_space(at) != reader.end)
        expected(&reader, skip_space(at), "nothing after the value");
    return reader.problem ? report(&reader, json.data, error) : 0;
}
