/* Float proposes and double decides.
 *
 * The float kernel names the best center c and gives s, a lower bound on its own squared distance
 * to every other. We measure b = |x - c| in double. Suppose that another center c' is no farther.
 * In the frame's units |x| <= |c| + b and |c'| <= |c| + 2b. Projecting moves a point by at most
 * 2^-24 of its norm, and clamping only shortens distances, so the projections of x and c' are
 * within
 *
 *     b + 2^-24 (2|c| + 3b)
 *
 * of each other. Squaring with (p + q)^2 <= (1 + 2^-14) p^2 + (1 + 2^14) q^2, and allowing 2^-23 a
 * dimension for the kernel's sum, that makes
 *
 *     s <= (1 + 2^-13 + 2^-22 dims) (b^2 + 2^-31 |c|^2 + underflow).
 *
 * A larger s therefore proves c the one nearest center. Otherwise the row is scanned in double. */
#include "engine/search/finder.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"

#define CHUNK_ROWS 128
#define UNDERFLOW 0x1p-100

void finder_fini(struct finder *finder)
{
    frame_fini(&finder->frame);
    panel_fini(&finder->panel);
    free(finder->slacks);
    *finder = (struct finder){0};
}

/* Takes in the centers that the panel lacks. */
static int catch_up(struct finder *finder, const double *centers, uint32_t k)
{
    struct panel *panel = &finder->panel;
    const double scale_sq = finder->frame.scale * finder->frame.scale;
    float *projected = frame_new_points(panel->dims, 1);
    if (!projected || panel_reserve(panel, k) != 0 ||
        !array_resize(&finder->slacks, panel->room, sizeof(double))) {
        free(projected);
        return -ENOMEM;
    }

    finder->centers = centers;
    for (; panel->n < k; panel->n++) {
        struct rows center = rows_slice(rows_of(centers, panel->dims, k), panel->n, 1);
        double norm_sq =
            kernels_scaled_dist_sq(center, finder->frame.origin, finder->divisors) * scale_sq;
        finder->slacks[panel->n] = 0x1p-31 * norm_sq + UNDERFLOW;
        frame_project(&finder->frame, center, projected);
        panel_set(panel, panel->n, projected);
    }
    free(projected);
    return 0;
}

int finder_fit(struct finder *finder, const double *centers, uint32_t dims, uint32_t k)
{
    panel_fini(&finder->panel);
    finder->panel.dims = dims;
    const struct selection all = {centers, dims, NULL, k, finder->divisors};
    int error = frame_fit(&finder->frame, &all, dims);
    return error ? error : catch_up(finder, centers, k);
}

int finder_append(struct finder *finder, const double *centers, uint32_t dims, uint32_t k)
{
    bool doubled = (k & (k - 1)) == 0;
    return doubled ? finder_fit(finder, centers, dims, k) : catch_up(finder, centers, k);
}

size_t finder_bytes(const struct finder *finder)
{
    return panel_bytes(&finder->panel) + sizeof(double) * (finder->panel.room + finder->panel.dims);
}

struct match finder_scan(struct rows row, const struct selection *points)
{
    struct match match = {.dist_sq = INFINITY};
    double second = INFINITY;
    for (size_t first = 0; first < points->n; first += CHUNK_ROWS) {
        double dist_sq[CHUNK_ROWS];
        const struct selection some = {
            .values = points->values + first * points->stride,
            .stride = points->stride,
            .n = size_min(CHUNK_ROWS, points->n - first),
            .divisors = points->divisors,
        };
        kernels()->measure_from(row, &some, dist_sq);
        for (size_t i = 0; i < some.n; i++) {
            if (dist_sq[i] >= second)
                continue;
            if (dist_sq[i] < match.dist_sq) {
                second = match.dist_sq;
                match = (struct match){(uint32_t)(first + i), match.nearest, dist_sq[i]};
            } else {
                second = dist_sq[i];
                match.runner_up = (uint32_t)(first + i);
            }
        }
    }
    return match;
}

static void search_chunk(const struct finder *finder, struct rows rows, float *projected,
                         struct matches out)
{
    float bounds[CHUNK_ROWS];
    const struct probe probe = {
        .points = projected,
        .n = rows.n,
        .nearest = out.nearest,
        .runner_up = out.runner_up,
        .runner_up_dist_sq = bounds,
    };
    const struct selection proposed = {finder->centers, rows.dims, out.nearest, rows.n,
                                       finder->divisors};
    frame_project(&finder->frame, rows, projected);
    panel_probe(&finder->panel, &probe);
    kernels()->measure_pairs(rows, &proposed, out.dist_sq);

    const struct selection all = {finder->centers, rows.dims, NULL, finder->panel.n,
                                  finder->divisors};
    const double scale_sq = finder->frame.scale * finder->frame.scale;
    const double margin = 1 + 0x1p-13 + 0x1p-22 * rows.dims;
    for (size_t i = 0; i < rows.n; i++) {
        if (bounds[i] > margin * (out.dist_sq[i] * scale_sq + finder->slacks[out.nearest[i]]))
            continue;
        struct match match = finder_scan(rows_slice(rows, i, 1), &all);
        out.nearest[i] = match.nearest;
        out.runner_up[i] = match.runner_up;
        out.dist_sq[i] = match.dist_sq;
    }
}

int finder_search(const struct finder *finder, struct rows rows, const struct matches *out)
{
    float *projected = frame_new_points(rows.dims, size_min(rows.n, CHUNK_ROWS));
    if (!projected)
        return -ENOMEM;
    for (size_t first = 0; first < rows.n; first += CHUNK_ROWS) {
        uint32_t unwanted[CHUNK_ROWS];
        const struct matches some = {
            .nearest = out->nearest + first,
            .dist_sq = out->dist_sq + first,
            .runner_up = out->runner_up ? out->runner_up + first : unwanted,
        };
        struct rows chunk = rows_slice(rows, first, size_min(CHUNK_ROWS, rows.n - first));
        search_chunk(finder, chunk, projected, some);
    }
    free(projected);
    return 0;
}

int finder_gaps(const struct finder *finder, double *gaps_sq)
{
    const uint32_t k = finder->panel.n;
    const struct rows centers = rows_of(finder->centers, finder->panel.dims, k);
    uint32_t *found = array_new(k, 2 * sizeof(uint32_t));
    int error = found ? finder_search(finder, centers, &(struct matches){found, gaps_sq, found + k})
                      : -ENOMEM;
    if (!error) {
        const struct selection others = {finder->centers, centers.dims, found + k, k,
                                         finder->divisors};
        kernels()->measure_pairs(centers, &others, gaps_sq);
    }
    if (k == 1)
        gaps_sq[0] = INFINITY;
    free(found);
    return error;
}
