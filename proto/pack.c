#include "proto/pack.h"

#include <stdlib.h>

void pack_fini(struct pack *pack)
{
    free(pack->data);
    *pack = (struct pack){0};
}

static void grow(struct pack *pack, size_t size)
{
    size_t capacity = 2 * pack->capacity + size + 128;
    char *data = pack->failed ? NULL : realloc(pack->data, capacity);
    if (data) {
        pack->data = data;
        pack->capacity = capacity;
    } else {
        pack->failed = true;
    }
}

static inline char *extend(struct pack *pack, size_t size)
{
    if (size >= pack->capacity - pack->size)
        grow(pack, size);
    if (pack->failed)
        return NULL;
    pack->size += size;
    return pack->data + pack->size - size;
}

char *pack_extend(struct pack *pack, size_t size)
{
    return extend(pack, size);
}

static inline int append(void *pack, const char *bytes, size_t size)
{
    char *to = extend(pack, size);
    if (to && size)
        memcpy(to, bytes, size);
    return 0;
}

#define PACKER(pack) (&(msgpack_packer){(pack), append})

void pack_raw(struct pack *pack, const void *bytes, size_t size)
{
    append(pack, bytes, size);
}

void pack_move(struct pack *pack, struct pack *from)
{
    if (pack->size > 0 || pack->failed || from->size <= pack->capacity) {
        append(pack, from->data, from->size);
        return;
    }
    struct pack empty = *pack;
    *pack = *from;
    *from = empty;
}

void pack_nil(struct pack *pack)
{
    msgpack_pack_nil(PACKER(pack));
}

void pack_bool(struct pack *pack, bool value)
{
    if (value)
        msgpack_pack_true(PACKER(pack));
    else
        msgpack_pack_false(PACKER(pack));
}

void pack_int(struct pack *pack, int64_t value)
{
    msgpack_pack_int64(PACKER(pack), value);
}

void pack_uint(struct pack *pack, uint64_t value)
{
    msgpack_pack_uint64(PACKER(pack), value);
}

void pack_double(struct pack *pack, double value)
{
    msgpack_pack_double(PACKER(pack), value);
}

void pack_text(struct pack *pack, struct text text)
{
    msgpack_pack_str(PACKER(pack), text.size);
    append(pack, text.data, text.size);
}

void pack_object(struct pack *pack, const msgpack_object *object)
{
    msgpack_pack_object(PACKER(pack), *object);
}

void pack_bin(struct pack *pack, size_t size)
{
    msgpack_pack_bin(PACKER(pack), size);
}

void pack_list(struct pack *pack, size_t n)
{
    msgpack_pack_array(PACKER(pack), n);
}

void pack_map(struct pack *pack, size_t n)
{
    msgpack_pack_map(PACKER(pack), n);
}

struct pack_entries pack_entries(struct pack *pack)
{
    struct pack_entries map = {.pack = pack, .head = pack->size};
    append(pack, "\xde\0\0", 3); /* map 16, whose count pack_key keeps up to date */
    return map;
}

struct pack *pack_key_text(struct pack_entries *map, struct text key)
{
    struct pack *pack = map->pack;
    pack_text(pack, key);
    map->n++;
    if (!pack->failed) {
        pack->data[map->head + 1] = (char)(map->n >> 8);
        pack->data[map->head + 2] = (char)map->n;
    }
    return pack;
}
