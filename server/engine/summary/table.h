/* The facilities as a table: storing, moving and copying their columns. */
#ifndef SHOAL_ENGINE_TABLE_H
#define SHOAL_ENGINE_TABLE_H

#include "engine/base/cloud.h"
#include "engine/summary/scale.h"

/* Out of reach of any real stream, and far enough from overflow that more can still be added. */
#define TABLE_MAX_WEIGHT 1e200
#define TABLE_MAX_ROW (INT64_MAX / 2)

/* No facilities yet. */
void table_init(struct facilities *table, uint32_t dims, enum objective objective,
                const struct scale *scale, bool timed);
void table_fini(struct facilities *table);

/* Needs room >= n. Errors: ENOMEM, after which the table can only be finished. */
int table_resize(struct facilities *table, size_t room);

/* Starts to keep times, with all at `time`, or stops. Errors: ENOMEM. */
int table_set_timed(struct facilities *table, bool timed, double time);

/* Removes the facilities of weight 0, and keeps the order. */
void table_compact(struct facilities *table);

/* The facilities from `first` on, in the same memory: they can be merged and compacted there. */
struct facilities table_tail(const struct facilities *table, uint32_t first);

/* Appends those of another table, which has factors and poles if this one has. Times and radii are
 * copied as they are. Errors: ENOMEM. */
int table_append(struct facilities *table, const struct facilities *source);

size_t table_bytes(const struct facilities *table);
size_t table_encoded_bytes(const struct facilities *table);

/* Copies the facilities whose time, if they have one, is after `faded`, with weights and spreads
 * multiplied by `factor`. Errors: ENOMEM. */
int table_cloud(const struct facilities *table, double faded, double factor, struct cloud **out);

void table_encode(const struct facilities *table, struct encoder *encoder);
/* Into a table that is still empty. Errors: EBADMSG, ENOMEM. */
int table_decode(struct facilities *table, uint32_t capacity, struct decoder *decoder);

#endif
