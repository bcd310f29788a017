#include "engine/summary/router.h"

#include <errno.h>

#include "engine/base/array.h"

/* An opening wastes up to this many scans. */
#define WINDOW 48

int router_init(struct router *router, const struct index *index, size_t max_rows)
{
    uint32_t *arrays = reallocarray(NULL, 4 * max_rows, sizeof(uint32_t));
    *router = (struct router){
        .index = index,
        .points = frame_new_points(index->pivots.dims, max_rows),
        .groups = arrays,
    };
    if (!arrays || !router->points)
        return -ENOMEM;
    router->targets = arrays + max_rows;
    router->places = arrays + 2 * max_rows;
    router->order = arrays + 3 * max_rows;
    return 0;
}

void router_fini(struct router *router)
{
    free(router->points);
    free(router->groups);
    free(router->ends);
}

/* A counting sort. */
static void fill_buckets(const struct router *router, size_t n_groups)
{
    const struct router r = *router;
    memset(r.ends, 0, n_groups * sizeof(uint32_t));
    for (size_t row = 0; row < r.n; row++)
        r.places[row] = r.ends[r.groups[row]]++;
    for (size_t g = 1; g < n_groups; g++)
        r.ends[g] += r.ends[g - 1];
    for (size_t row = 0; row < r.n; row++) {
        r.places[row] += r.groups[row] ? r.ends[r.groups[row] - 1] : 0;
        r.order[r.places[row]] = (uint32_t)row;
    }
}

int router_start(struct router *router, struct rows rows)
{
    const struct index *index = router->index;
    if (!array_resize(&router->ends, index->pivots.n, sizeof(uint32_t)))
        return -ENOMEM;
    router->n = rows.n;
    frame_project(&index->frame, rows, router->points);
    panel_probe(&index->pivots,
                &(struct probe){.points = router->points, .n = rows.n, .nearest = router->groups});
    fill_buckets(router, index->pivots.n);
    memset(router->targets, 0xff, rows.n * sizeof(uint32_t));
    return 0;
}

void router_refresh(struct router *router, size_t row)
{
    const struct group *group = &router->index->groups[router->groups[row]];
    const uint32_t *window = router->order + router->places[row];
    const size_t n = size_min(WINDOW, router->ends[router->groups[row]] - router->places[row]);

    uint32_t nearest[WINDOW];
    panel_probe(
        &group->anchors,
        &(struct probe){.points = router->points, .picks = window, .n = n, .nearest = nearest});
    for (size_t i = 0; i < n; i++)
        router->targets[window[i]] = group->members[nearest[i]];
    router_invalidate_after(router, window[n - 1]);
}

void router_invalidate_after(struct router *router, size_t row)
{
    const size_t next = router->places[row] + 1;
    if (next < router->ends[router->groups[row]])
        router->targets[router->order[next]] = KERNEL_STALE;
}
