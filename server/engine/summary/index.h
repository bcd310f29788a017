/* A two-level index that leads a point to a nearby facility, usually the nearest.
 *
 * Facilities are parted into groups. A point goes to the group with the nearest pivot, and there to
 * the facility with the nearest anchor. Pivots and anchors are floats in one frame. An anchor is
 * where its facility's mean was when it entered the index: it stays put while the mean moves, so
 * absorbing a point changes no route.
 *
 * After ENOMEM an index can only be finished. */
#ifndef SHOAL_ENGINE_INDEX_H
#define SHOAL_ENGINE_INDEX_H

#include "engine/search/frame.h"
#include "engine/search/panel.h"
#include "engine/summary/facilities.h"

struct group {
    struct panel anchors; /* at least one */
    uint32_t *members;    /* each anchor's facility, rising */
};

/* Starts zeroed. */
struct index {
    struct frame frame;
    struct panel pivots; /* one for each group */
    struct group *groups;
    /* For each facility, the squared distance below which floats cannot tell its neighbours from
     * it. Far from the origin, that may be a whole regime of the data. */
    double *blurs;
    size_t blurs_room;
    size_t group_bytes;
};

void index_fini(struct index *index);

/* The most members of a group, in a summary of this capacity. */
uint32_t index_group_limit(uint32_t capacity);

/* Starts over from the means of n > 0 facilities. Errors: ENOMEM. */
int index_build(struct index *index, const struct facilities *facilities, uint32_t capacity);

/* Enters the newest facility. If that takes its group past the limit, the group is split, which
 * adds a pivot and may change the route of any point. Errors: ENOMEM. */
int index_insert(struct index *index, const struct facilities *facilities, uint32_t capacity,
                 uint32_t group, const float *anchor);

size_t index_bytes(const struct index *index);

void index_encode(const struct index *index, const struct facilities *facilities,
                  struct encoder *encoder);
/* Into a zeroed index. Errors: EBADMSG, ENOMEM. */
int index_decode(struct index *index, const struct facilities *facilities, uint32_t capacity,
                 struct decoder *decoder);

#endif
