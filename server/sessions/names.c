#include "sessions/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/failure.h"
#include "proto/limits.h"

#define KEY_BYTES 24

/* Spells the id into `key`; empty if the value is no id. */
static struct text spell_id(const msgpack_object *value, char *key)
{
    uint64_t id;
    struct text text;
    if (value_text(value, &text)) {
        snprintf(key, KEY_BYTES - 4, "%.*s", TEXT_ARGS(text));
        id = strtoull(key, NULL, 10);
        snprintf(key, KEY_BYTES, "%" PRIu64, id);
        return text_is(text, key) ? text_of(key) : (struct text){0};
    }
    if (!value_uint(value, &id))
        return (struct text){0};
    snprintf(key, KEY_BYTES, "%" PRIu64, id);
    return text_of(key);
}

static int update(msgpack_object_map *map, const msgpack_object_kv *change, char *key,
                  struct error *error)
{
    struct text id = spell_id(&change->key, key);
    struct text name = {0};
    if (id.size == 0)
        return error_set(error, SHOAL_EINVALID, "the keys of names must be cluster ids");
    if (!value_is_nil(&change->val) && !(value_text(&change->val, &name) && name_is_valid(name)))
        return error_set(error, SHOAL_EINVALID, "the name of cluster %s must be " NAME_RULE, key);

    for (uint32_t i = 0; i < map->size; i++) {
        struct text other;
        if (value_text(&map->ptr[i].key, &other) && text_equal(other, id))
            map->ptr[i] = map->ptr[--map->size];
    }
    if (name.size > 0)
        map->ptr[map->size++] = (msgpack_object_kv){value_of_text(id), change->val};
    return 0;
}

int names_update(const msgpack_object *names, const msgpack_object *changes, msgpack_zone *zone,
                 msgpack_object *out, struct error *error)
{
    msgpack_object_map old = {0};
    msgpack_object_map news;
    value_map(names, &old);
    if (!value_map(changes, &news) || news.size > LIMIT_CLUSTER_NAMES)
        return error_set(error, SHOAL_EINVALID, "names must be a map from up to %d ids to names",
                         LIMIT_CLUSTER_NAMES);
    msgpack_object_map map = {old.size, NULL};
    map.ptr = msgpack_zone_malloc(zone, (old.size + news.size + 1) * sizeof *map.ptr);
    char *keys = msgpack_zone_malloc(zone, (size_t)(news.size + 1) * KEY_BYTES);
    if (!map.ptr || !keys)
        return error_no_memory(error);
    for (uint32_t i = 0; i < old.size; i++)
        map.ptr[i] = old.ptr[i];
    for (size_t i = 0; i < news.size; i++)
        if (update(&map, &news.ptr[i], keys + i * KEY_BYTES, error) < 0)
            return error->code;
    if (map.size > LIMIT_CLUSTER_NAMES)
        return error_set(error, SHOAL_EINVALID, "a session has at most %d names; nil removes one",
                         LIMIT_CLUSTER_NAMES);
    *out = (msgpack_object){MSGPACK_OBJECT_MAP, {.map = map}};
    return 0;
}

void names_pack_one(const struct options *options, int64_t id, struct pack *pack)
{
    char key[KEY_BYTES];
    snprintf(key, sizeof key, "%" PRId64, id);
    struct text name;
    if (value_text(value_get(option_get(options, OPTION_NAMES), key), &name))
        pack_text(pack, name);
    else
        pack_nil(pack);
}

void names_pack_all(const struct options *options, struct pack_entries *map)
{
    const msgpack_object *names = option_get(options, OPTION_NAMES);
    if (names)
        pack_object(pack_key(map, "names"), names);
}
