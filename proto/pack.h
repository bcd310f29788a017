/* Writes MessagePack into a growing buffer. Running out of memory is remembered, and everything
 * after it ignored, so that a caller checks `failed` once, at the end. */
#ifndef SHOAL_PROTO_PACK_H
#define SHOAL_PROTO_PACK_H

#include <msgpack.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "proto/text.h"

/* Starts zeroed. */
struct pack {
    char *data;
    size_t size, capacity;
    bool failed;
};

void pack_fini(struct pack *pack);
/* Appends `size` bytes for the caller to fill. NULL once the buffer has failed. */
char *pack_extend(struct pack *pack, size_t size);
/* Appends bytes that are MessagePack already. */
void pack_raw(struct pack *pack, const void *bytes, size_t size);
/* Appends all of `from`, without copying if `pack` is empty. `from` is only to be finished. */
void pack_move(struct pack *pack, struct pack *from);

void pack_nil(struct pack *pack);
void pack_bool(struct pack *pack, bool value);
void pack_int(struct pack *pack, int64_t value);
void pack_uint(struct pack *pack, uint64_t value);
void pack_double(struct pack *pack, double value);
void pack_text(struct pack *pack, struct text text);

void pack_object(struct pack *pack, const msgpack_object *object);
/* Only the head: `size` bytes, or `n` values or pairs, must follow. */
void pack_bin(struct pack *pack, size_t size);
void pack_list(struct pack *pack, size_t n);
void pack_map(struct pack *pack, size_t n);

static inline void pack_string(struct pack *pack, const char *string)
{
    pack_text(pack, text_of(string));
}

/* A map that counts its own entries, up to 65,535:
 *
 *     struct pack_entries map = pack_entries(pack);
 *     pack_uint(pack_key(&map, "count"), count); */
struct pack_entries {
    struct pack *pack;
    size_t head;
    uint16_t n;
};

struct pack_entries pack_entries(struct pack *pack);
/* Writes a key, and returns the buffer for its value. */
struct pack *pack_key_text(struct pack_entries *map, struct text key);

static inline struct pack *pack_key(struct pack_entries *map, const char *key)
{
    return pack_key_text(map, text_of(key));
}

#endif
