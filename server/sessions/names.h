/* The names that a user gives to clusters: a session option, whose keys are ids in decimal so that
 * it is the same in JSON. */
#ifndef SHOAL_SESSIONS_NAMES_H
#define SHOAL_SESSIONS_NAMES_H

#include "sessions/options.h"

/* Lays `changes`, whose keys may be numbers and in which nil removes a name, over `names`, which
 * may be NULL. *out lives in `zone` and borrows from both. Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int names_update(const msgpack_object *names, const msgpack_object *changes, msgpack_zone *zone,
                 msgpack_object *out, struct error *error);

/* Writes the cluster's name from a session's options, or nil. */
void names_pack_one(const struct options *options, int64_t id, struct pack *pack);

/* Adds the map to a reply as `names`, if there is one. */
void names_pack_all(const struct options *options, struct pack_entries *map);

#endif
