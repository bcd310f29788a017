/* A growing list of float points, laid out for the nearest-center kernel. */
#ifndef SHOAL_ENGINE_PANEL_H
#define SHOAL_ENGINE_PANEL_H

#include "engine/kernels/kernels.h"

/* Starts zeroed but for `dims`. */
struct panel {
    float *blocks;
    uint32_t dims, n, room;
};

void panel_fini(struct panel *panel);

/* Makes room for `n` points in all. Errors: ENOMEM. */
int panel_reserve(struct panel *panel, size_t n);
/* Errors: ENOMEM, unless room was reserved. */
int panel_append(struct panel *panel, const float *point);

void panel_set(struct panel *panel, size_t i, const float *point);
void panel_get(const struct panel *panel, size_t i, float *point);

static inline size_t panel_bytes(const struct panel *panel)
{
    return sizeof(float) * panel->room * panel->dims;
}

/* Needs n > 0. */
static inline void panel_probe(const struct panel *panel, const struct probe *probe)
{
    kernels()->nearest(panel->blocks, panel->n, panel->dims, probe);
}

#endif
