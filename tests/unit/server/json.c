#include "json.h"

#include <math.h>

#include "proto/value.h"
#include "require.h"

json_t *json_of(const char *quoted)
{
    char text[1024];
    require(snprintf(text, sizeof text, "%s", quoted) < (int)sizeof text);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(text, 0, NULL);
    require(value);
    return value;
}

void pack_json(struct pack *pack, json_t *value)
{
    if (json_is_object(value)) {
        const char *key;
        json_t *item;
        pack_map(pack, json_object_size(value));
        json_object_foreach(value, key, item)
        {
            pack_string(pack, key);
            pack_json(pack, item);
        }
    } else if (json_is_array(value)) {
        pack_list(pack, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++)
            pack_json(pack, json_array_get(value, i));
    } else if (json_is_string(value)) {
        pack_text(pack, json_text(value));
    } else if (json_is_integer(value)) {
        pack_int(pack, json_integer_value(value));
    } else if (json_is_real(value)) {
        pack_double(pack, json_real_value(value));
    } else if (json_is_boolean(value)) {
        pack_bool(pack, json_is_true(value));
    } else {
        pack_nil(pack);
    }
}

static json_t *convert(const msgpack_object *value);

static json_t *convert_list(msgpack_object_array list)
{
    json_t *array = json_array();
    for (uint32_t i = 0; i < list.size; i++)
        json_array_append_new(array, convert(&list.ptr[i]));
    return array;
}

static json_t *convert_map(msgpack_object_map map)
{
    json_t *object = json_object();
    for (uint32_t i = 0; i < map.size; i++) {
        char number[32];
        snprintf(number, sizeof number, "%llu", (unsigned long long)map.ptr[i].key.via.u64);
        struct text key = text_of(number);
        value_text(&map.ptr[i].key, &key);
        json_object_setn_new_nocheck(object, key.data, key.size, convert(&map.ptr[i].val));
    }
    return object;
}

static json_t *convert(const msgpack_object *value)
{
    struct text text;
    double number;
    if (value->type == MSGPACK_OBJECT_ARRAY)
        return convert_list(value->via.array);
    if (value->type == MSGPACK_OBJECT_MAP)
        return convert_map(value->via.map);
    if (value->type == MSGPACK_OBJECT_BOOLEAN)
        return json_boolean(value->via.boolean);
    if (value_text(value, &text))
        return json_stringn_nocheck(text.data, text.size);
    return value_number(value, &number) && isfinite(number) ? json_real(number) : json_null();
}

json_t *json_of_msgpack(struct text bytes)
{
    json_t *values = json_array();
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    for (size_t used = 0; used < bytes.size;) {
        require(msgpack_unpack_next(&unpacked, bytes.data, bytes.size, &used) ==
                MSGPACK_UNPACK_SUCCESS);
        json_array_append_new(values, convert(&unpacked.data));
    }
    msgpack_unpacked_destroy(&unpacked);
    return values;
}
