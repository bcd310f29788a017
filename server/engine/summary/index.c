#include "engine/summary/index.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/summary/bisect.h"

/* A float has 24 bits; a distance should have a few of its own. */
#define BLUR_SHARE 0x1p-19
/* In the frame's units. Smaller squares come close to underflow. */
#define MIN_BLUR 0x1p-100

static size_t group_bytes(const struct group *group)
{
    return panel_bytes(&group->anchors) + group->anchors.room * sizeof(uint32_t);
}

static void group_fini(struct group *group)
{
    panel_fini(&group->anchors);
    free(group->members);
    group->members = NULL;
}

void index_fini(struct index *index)
{
    for (size_t g = 0; g < index->pivots.n; g++)
        group_fini(&index->groups[g]);
    free(index->groups);
    free(index->blurs);
    panel_fini(&index->pivots);
    frame_fini(&index->frame);
    *index = (struct index){0};
}

uint32_t index_group_limit(uint32_t capacity)
{
    return KERNEL_BLOCK * (uint32_t)fmax(1, round(1.5 * sqrt(capacity) / KERNEL_BLOCK));
}

size_t index_bytes(const struct index *index)
{
    return index->group_bytes + panel_bytes(&index->pivots) +
           index->pivots.room * sizeof(struct group) +
           (index->blurs_room + index->pivots.dims) * sizeof(double);
}

static int add_group(struct index *index, const float *pivot)
{
    struct panel *pivots = &index->pivots;
    if (panel_reserve(pivots, pivots->n + 1) != 0 ||
        !array_resize(&index->groups, pivots->room, sizeof(struct group)))
        return -ENOMEM;
    index->groups[pivots->n] = (struct group){.anchors.dims = pivots->dims};
    return panel_append(pivots, pivot);
}

static double blur_of(const struct index *index, const float *anchor)
{
    double norm_sq = 0;
    for (size_t dim = 0; dim < index->pivots.dims; dim++)
        norm_sq += (double)anchor[dim] * anchor[dim];
    if (norm_sq >= KERNEL_CLAMP * KERNEL_CLAMP)
        return INFINITY;
    return (BLUR_SHARE * BLUR_SHARE * norm_sq + MIN_BLUR) /
           (index->frame.scale * index->frame.scale);
}

static int add_member(struct index *index, size_t g, uint32_t facility, const float *anchor)
{
    struct group *group = &index->groups[g];
    const size_t bytes = group_bytes(group);
    if (panel_append(&group->anchors, anchor) != 0)
        return -ENOMEM;
    if (group_bytes(group) > bytes) {
        index->group_bytes += group_bytes(group) - bytes;
        if (!array_resize(&group->members, group->anchors.room, sizeof(uint32_t)))
            return -ENOMEM;
    }
    group->members[group->anchors.n - 1] = facility;
    index->blurs[facility] = blur_of(index, anchor);
    return 0;
}

static int reserve_blurs(struct index *index, const struct facilities *facilities)
{
    if (index->blurs_room < facilities->room &&
        !array_resize(&index->blurs, facilities->room, sizeof(double)))
        return -ENOMEM;
    index->blurs_room = facilities->room;
    return 0;
}

/* Deals the members of `old` between group `g` and a new one. `members` is a copy of them. */
static int deal(struct index *index, size_t g, const struct group *old, struct bisector *bisector,
                uint32_t *members, float *point)
{
    const size_t n = old->anchors.n, cut = bisector_cut(bisector, members, n);
    frame_project(&index->frame, bisector_centroid(bisector, members, cut), point);
    panel_set(&index->pivots, g, point);
    frame_project(&index->frame, bisector_centroid(bisector, members + cut, n - cut), point);
    int error = add_group(index, point);

    for (size_t i = 0, n_stayed = 0; !error && i < n; i++) {
        bool stays = n_stayed < cut && members[n_stayed] == old->members[i];
        n_stayed += stays;
        panel_get(&old->anchors, i, point);
        error = add_member(index, stays ? g : index->pivots.n - 1, old->members[i], point);
    }
    return error;
}

static int split(struct index *index, const struct facilities *facilities, size_t g)
{
    struct group old = index->groups[g];
    index->groups[g] = (struct group){.anchors.dims = facilities->dims};
    index->group_bytes -= group_bytes(&old);

    struct bisector bisector;
    int error = bisector_init(&bisector, facilities, old.anchors.n);
    uint32_t *members = array_new(old.anchors.n, sizeof(uint32_t));
    float *point = frame_new_points(facilities->dims, 1);
    if (!members || !point)
        error = -ENOMEM;
    if (!error) {
        memcpy(members, old.members, old.anchors.n * sizeof(uint32_t));
        error = deal(index, g, &old, &bisector, members, point);
    }
    free(point);
    free(members);
    bisector_fini(&bisector);
    group_fini(&old);
    return error;
}

int index_insert(struct index *index, const struct facilities *facilities, uint32_t capacity,
                 uint32_t group, const float *anchor)
{
    int error = reserve_blurs(index, facilities);
    if (!error)
        error = add_member(index, group, facilities->n - 1, anchor);
    if (!error && index->groups[group].anchors.n > index_group_limit(capacity))
        error = split(index, facilities, group);
    return error;
}

/* Bisects the facilities into parts of at most `part_size`, and lists their centroids. */
static int find_pivots(const struct frame *frame, const struct facilities *facilities,
                       size_t part_size, struct panel *pivots)
{
    struct bisector bisector;
    int error = bisector_init(&bisector, facilities, facilities->n);
    uint32_t *members = array_new(facilities->n, sizeof(uint32_t));
    uint32_t *ends = array_new(facilities->n, sizeof(uint32_t)); /* of the part that starts here */
    float *pivot = frame_new_points(facilities->dims, 1);
    if (!members || !ends || !pivot)
        error = -ENOMEM;

    for (uint32_t i = 0; !error && i < facilities->n; i++) {
        members[i] = i;
        ends[i] = facilities->n;
    }
    for (uint32_t start = 0; !error && start < facilities->n;) {
        const size_t n = ends[start] - start;
        if (n > part_size) {
            uint32_t middle = start + (uint32_t)bisector_cut(&bisector, members + start, n);
            ends[middle] = ends[start];
            ends[start] = middle;
        } else {
            frame_project(frame, bisector_centroid(&bisector, members + start, n), pivot);
            error = panel_append(pivots, pivot);
            start = ends[start];
        }
    }
    free(pivot);
    free(ends);
    free(members);
    bisector_fini(&bisector);
    return error;
}

/* Puts each facility where a point at its mean would go. A pivot that draws none gets no group. */
static int fill_groups(struct index *index, const struct facilities *facilities,
                       const struct panel *pivots)
{
    const size_t n = facilities->n, dims = facilities->dims;
    float *anchors = frame_new_points(facilities->dims, n + 1);
    uint32_t *nearest = array_new(n, sizeof(uint32_t));
    uint32_t *groups = array_new(pivots->n, sizeof(uint32_t)); /* from 1; 0 until it is made */
    int error = anchors && nearest && groups ? 0 : -ENOMEM;
    if (!error) {
        for (size_t i = 0; i < n; i++)
            frame_project(&index->frame, facilities_row(facilities, i), anchors + i * dims);
        panel_probe(pivots, &(struct probe){.points = anchors, .n = n, .nearest = nearest});
    }
    for (uint32_t i = 0; !error && i < n; i++) {
        if (groups[nearest[i]] == 0) {
            float *pivot = anchors + n * dims;
            panel_get(pivots, nearest[i], pivot);
            error = add_group(index, pivot);
            groups[nearest[i]] = index->pivots.n;
        }
        if (!error)
            error = add_member(index, groups[nearest[i]] - 1, i, anchors + i * dims);
    }
    free(groups);
    free(nearest);
    free(anchors);
    return error;
}

int index_build(struct index *index, const struct facilities *facilities, uint32_t capacity)
{
    const uint32_t limit = index_group_limit(capacity);
    const struct selection means = facilities_select(facilities, NULL, facilities->n);
    struct panel pivots = {.dims = facilities->dims};
    index_fini(index);
    index->pivots.dims = facilities->dims;

    int error = reserve_blurs(index, facilities);
    if (!error)
        error = frame_fit(&index->frame, &means, facilities->dims);
    if (!error) /* leaving the groups room to grow */
        error = find_pivots(&index->frame, facilities, limit - limit / 4, &pivots);
    if (!error)
        error = fill_groups(index, facilities, &pivots);
    for (size_t g = 0; !error && g < index->pivots.n; g++)
        while (!error && index->groups[g].anchors.n > limit)
            error = split(index, facilities, g);
    panel_fini(&pivots);
    return error;
}

/* Frame and pivots, then each facility's group and anchor. The records only grow in number from one
 * build to the next, but for the groups of those that were split. */
void index_encode(const struct index *index, const struct facilities *facilities,
                  struct encoder *encoder)
{
    const size_t point_bytes = facilities->dims * sizeof(float);
    float *point = frame_new_points(facilities->dims, 1);
    if (!point) {
        encoder->failed = true;
        return;
    }
    encoder_section(encoder);
    encode_f64(encoder, index->frame.scale);
    encode_bytes(encoder, index->frame.origin, facilities->dims * sizeof(double));
    encode_u32(encoder, index->pivots.n);
    for (size_t g = 0; g < index->pivots.n; g++) {
        panel_get(&index->pivots, g, point);
        encode_bytes(encoder, point, point_bytes);
    }

    const size_t groups_at = encoder->size,
                 anchors_at = groups_at + facilities->n * sizeof(uint32_t);
    encoder_extend(encoder, anchors_at - groups_at);
    encoder_section(encoder);
    encoder_extend(encoder, facilities->n * point_bytes);
    for (uint32_t g = 0; !encoder->failed && g < index->pivots.n; g++) {
        const struct group *group = &index->groups[g];
        for (size_t i = 0; i < group->anchors.n; i++) {
            panel_get(&group->anchors, i, point);
            memcpy(encoder->data + groups_at + group->members[i] * sizeof g, &g, sizeof g);
            memcpy(encoder->data + anchors_at + group->members[i] * point_bytes, point,
                   point_bytes);
        }
    }
    free(point);
}

static bool decode_point(struct decoder *decoder, uint32_t dims, float *point)
{
    decode_bytes(decoder, point, dims * sizeof(float));
    for (size_t dim = 0; dim < dims; dim++)
        decoder_require(decoder, fabsf(point[dim]) <= KERNEL_CLAMP);
    return !decoder->failed;
}

static int decode_groups(struct index *index, const struct facilities *facilities,
                         struct decoder *decoder, float *point)
{
    const uint32_t n_groups = decode_u32(decoder);
    int error = decoder_require(decoder, n_groups > 0 && n_groups <= facilities->n) ? 0 : -EBADMSG;
    for (uint32_t g = 0; !error && g < n_groups; g++)
        error = decode_point(decoder, facilities->dims, point) ? add_group(index, point) : -EBADMSG;

    struct decoder groups = *decoder;
    decoder_take(decoder, facilities->n * sizeof(uint32_t));
    for (uint32_t i = 0; !error && i < facilities->n; i++) {
        const uint32_t g = decode_u32(&groups);
        decoder_require(decoder, g < n_groups);
        error = decode_point(decoder, facilities->dims, point) ? add_member(index, g, i, point)
                                                               : -EBADMSG;
    }
    return error;
}

int index_decode(struct index *index, const struct facilities *facilities, uint32_t capacity,
                 struct decoder *decoder)
{
    struct frame *frame = &index->frame;
    index->pivots.dims = facilities->dims;
    frame->origin = array_new(facilities->dims, sizeof(double));
    float *point = frame_new_points(facilities->dims, 1);
    int error = frame->origin && point ? reserve_blurs(index, facilities) : -ENOMEM;
    if (!error) {
        frame->scale = decode_f64(decoder);
        decode_bytes(decoder, frame->origin, facilities->dims * sizeof(double));
        decoder_require(decoder, frame->scale >= 1 / FRAME_MAX_SCALE &&
                                     frame->scale <= FRAME_MAX_SCALE &&
                                     rows_are_means(rows_of(frame->origin, facilities->dims, 1)));
        error = frame_fit_scales(frame, facilities->divisors, facilities->dims);
    }
    if (!error)
        error = decode_groups(index, facilities, decoder, point);
    free(point);
    for (size_t g = 0; !error && g < index->pivots.n; g++) {
        const uint32_t n = index->groups[g].anchors.n;
        if (!decoder_require(decoder, n > 0 && n <= index_group_limit(capacity)))
            error = -EBADMSG;
    }
    return error;
}
