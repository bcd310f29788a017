/* A session's options, with the defaults filled in. Settings never change, and threads share them
 * by reference; `configure` derives new ones.
 *
 * They are kept, shown and stored as one MessagePack map, so a new option needs no new format. */
#ifndef SHOAL_SESSIONS_SETTINGS_H
#define SHOAL_SESSIONS_SETTINGS_H

#include <stdatomic.h>

#include "base/document.h"
#include "engine/summary/summary.h"
#include "sessions/columns.h"

struct settings {
    atomic_uint references;
    struct document document;
    struct options options; /* in the document */

    struct summary_options summary; /* dims is 0 until the first point or option gives it */
    struct fields fields;
    struct columns columns;
    uint32_t k; /* 0 for automatic */
    bool keeps_points;
};

/* The session options among `changes`, over `base`, which may be NULL, over the defaults. A nil in
 * `changes` removes an option that has no default.
 * Errors: SHOAL_EINVALID, SHOAL_ETOO_LARGE, SHOAL_EBUSY. */
int settings_derive(const struct options *base, const struct options *changes,
                    struct settings **out, struct error *error);

/* From another's document, with the same checks and errors. */
int settings_decode(struct text encoded, struct settings **out, struct error *error);

/* Both accept NULL. */
struct settings *settings_retain(struct settings *settings);
void settings_release(struct settings *settings);

/* The first option of `among` in which they differ, or OPTION_COUNT. */
enum option_id settings_difference(const struct settings *a, const struct settings *b,
                                   uint64_t among);

static inline bool settings_are_facility(const struct settings *settings)
{
    return settings->summary.method == SUMMARY_FACILITY;
}

/* Writes the field names, or nil. */
void settings_pack_fields(const struct settings *settings, struct pack *pack);
/* Adds `dims` and `fields` to a reply. */
void settings_pack_shape(const struct settings *settings, struct pack_entries *map);

#endif
