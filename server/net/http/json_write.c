#include <math.h>
#include <nettle/base64.h>
#include <unistr.h>

#include "net/http/json.h"
#include "net/http/print.h"
#include "proto/decimal.h"
#include "proto/value.h"

static void write_string(struct text text, struct pack *out)
{
    print_string(out, "\"");
    for (size_t at = 0, size; at < text.size; at += size) {
        const char *next = text.data + at;
        for (size = 0; at + size < text.size; size++)
            if ((signed char)next[size] < ' ' || next[size] == '"' || next[size] == '\\')
                break;
        ucs4_t character = 0;
        if (size == 0)
            size = (size_t)u8_mbtouc(&character, (const uint8_t *)next, text.size - at);
        if (*next == '"' || *next == '\\')
            print_format(out, "\\%c", *next);
        else if ((uint8_t)*next < ' ' || character == 0xfffd) /* which stands for bad UTF-8 too */
            print_format(out, "\\u%04x", character);
        else
            pack_raw(out, next, size);
    }
    print_string(out, "\"");
}

static void write_base64(msgpack_object_bin bin, struct pack *out)
{
    print_string(out, "\"");
    char *text = pack_extend(out, BASE64_ENCODE_RAW_LENGTH((size_t)bin.size));
    if (text)
        base64_encode_raw(text, bin.size, (const uint8_t *)bin.ptr);
    print_string(out, "\"");
}

static void write_list(msgpack_object_array list, struct pack *out)
{
    print_string(out, "[");
    for (uint32_t i = 0; i < list.size; i++) {
        if (i > 0)
            print_string(out, ",");
        json_write(&list.ptr[i], out);
    }
    print_string(out, "]");
}

static void write_map(msgpack_object_map map, struct pack *out)
{
    print_string(out, "{");
    for (uint32_t i = 0; i < map.size; i++) {
        const msgpack_object *key = &map.ptr[i].key;
        struct text name;
        if (i > 0)
            print_string(out, ",");
        if (value_text(key, &name)) {
            write_string(name, out);
        } else { /* a cluster's id */
            print_string(out, "\"");
            json_write(key, out);
            print_string(out, "\"");
        }
        print_string(out, ":");
        json_write(&map.ptr[i].val, out);
    }
    print_string(out, "}");
}

void json_write(const msgpack_object *value, struct pack *out)
{
    char digits[DECIMAL_PRINT_BYTES];
    double number;
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        print_string(out, value->via.boolean ? "true" : "false");
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        pack_raw(out, digits, decimal_print_uint(value->via.u64, digits));
        break;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        print_string(out, "-");
        pack_raw(out, digits, decimal_print_uint(-value->via.u64, digits));
        break;
    case MSGPACK_OBJECT_STR:
        write_string((struct text){value->via.str.ptr, value->via.str.size}, out);
        break;
    case MSGPACK_OBJECT_BIN:
        write_base64(value->via.bin, out);
        break;
    case MSGPACK_OBJECT_ARRAY:
        write_list(value->via.array, out);
        break;
    case MSGPACK_OBJECT_MAP:
        write_map(value->via.map, out);
        break;
    default:
        if (value_number(value, &number) && isfinite(number))
            pack_raw(out, digits, decimal_print(number, digits));
        else
            print_string(out, "null");
    }
}
