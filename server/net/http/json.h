/* JSON to MessagePack and back. A JSON library would build a tree on the way, of many times the
 * text's size, and spend most of a small call on strtod and printf.
 *
 * bin is base64 text in JSON. The protocol has bin only under the key "data", so that is where
 * json_read looks for it. */
#ifndef SHOAL_NET_HTTP_JSON_H
#define SHOAL_NET_HTTP_JSON_H

#include "proto/error.h"
#include "proto/pack.h"

/* Appends the one value in `json`, which a NUL must follow. It is within the limits on a frame's
 * depth. Errors: SHOAL_EINVALID, with the line and column. */
int json_read(struct text json, struct pack *out, struct error *error);

/* Appends the value on one line. Keys become text, and what JSON cannot express null. */
void json_write(const msgpack_object *value, struct pack *out);

#endif
