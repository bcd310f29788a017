/* A capture cut into parts for `export`, and put together again for `import`.
 *
 *     part  "SHOALEXP", format (u32), number (u32), parts (u32), the export's id (u64),
 *           bytes of the capture, XXH3 of all that (u64)
 *
 * A transfer that is under way lives in its session's memory until it is done or left idle. */
#ifndef SHOAL_SESSIONS_TRANSFER_H
#define SHOAL_SESSIONS_TRANSFER_H

#include "sessions/contents.h"

struct transfer;

/* Adds `data`, `next`, `part` and `parts` to a reply. An empty `after` starts a new export.
 * Errors: SHOAL_ECONFLICT for an `after` that is not known, SHOAL_EBUSY. */
int transfer_export(struct transfer **list, const struct contents *contents, struct text after,
                    struct pack_entries *map, struct error *error);

struct import_progress {
    uint32_t received, parts;
};

/* Takes one part. With the last, it fills in *out, which the caller finishes.
 * Errors: SHOAL_EINVALID, SHOAL_ECONFLICT for a part out of turn, SHOAL_ETOO_LARGE, SHOAL_EBUSY. */
int transfer_import(struct transfer **list, struct text part, struct import_progress *progress,
                    struct contents *out, struct error *error);

size_t transfers_bytes(const struct transfer *list);

/* Frees the transfers that have been left idle, or all. */
void transfers_expire(struct transfer **list, bool all);

#endif
