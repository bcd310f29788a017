#include "engine/search/panel.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"

/* The i-th point's first coordinate; the next ones follow at steps of KERNEL_BLOCK. */
static float *column(const struct panel *panel, size_t i)
{
    return panel->blocks + i / KERNEL_BLOCK * KERNEL_BLOCK * panel->dims + i % KERNEL_BLOCK;
}

void panel_fini(struct panel *panel)
{
    free(panel->blocks);
    *panel = (struct panel){.dims = panel->dims};
}

int panel_reserve(struct panel *panel, size_t n)
{
    if (n <= panel->room)
        return 0;
    const size_t dims = panel->dims;
    const size_t room = size_round_up(size_max(n, panel->room + panel->room / 4), KERNEL_BLOCK);
    if (!array_resize_aligned(&panel->blocks, panel->room, room, dims * sizeof(float)))
        return -ENOMEM;
    for (size_t i = panel->room * dims; i < room * dims; i++)
        panel->blocks[i] = INFINITY;
    panel->room = (uint32_t)room;
    return 0;
}

int panel_append(struct panel *panel, const float *point)
{
    int error = panel_reserve(panel, panel->n + 1);
    if (!error)
        panel_set(panel, panel->n++, point);
    return error;
}

void panel_set(struct panel *panel, size_t i, const float *point)
{
    float *to = column(panel, i);
    for (size_t dim = 0; dim < panel->dims; dim++)
        to[dim * KERNEL_BLOCK] = point[dim];
}

void panel_get(const struct panel *panel, size_t i, float *point)
{
    const float *from = column(panel, i);
    for (size_t dim = 0; dim < panel->dims; dim++)
        point[dim] = from[dim * KERNEL_BLOCK];
}
