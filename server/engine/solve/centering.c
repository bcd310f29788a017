/* Where each objective puts the center of a given cluster: at the mean, at the geometric median, or
 * in the middle of the smallest enclosing ball. And the ball k-means step.
 *
 * Offsets are summed from a member, the anchor, so that a large common offset costs no precision
 * and a lone point is its own center exactly. */
#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/clustering.h"
#include "engine/solve/pull.h"

#define NO_POINT UINT32_MAX

/* For each cluster. */
struct pulling {
    uint32_t *anchors;
    struct pull *pulls;
    double *offsets;
};

/* The anchor is the member nearest the center: if the median is at a member, that is the one. */
static void choose_anchors(const struct clustering *clustering, uint32_t *anchors)
{
    const struct clustering *c = clustering;
    memset(anchors, 0xff, c->k * sizeof *anchors);
    for (uint32_t i = 0; i < c->points.n; i++) {
        uint32_t *anchor = &anchors[c->nearest[i]];
        if (*anchor == NO_POINT || c->dist_sq[i] < c->dist_sq[*anchor])
            *anchor = i;
    }
}

static bool holds_back(const struct clustering *clustering, size_t i, size_t anchor)
{
    const struct clustering *c = clustering;
    return c->extents[i] == 0 && c->dist_sq[i] == c->dist_sq[anchor] &&
           (c->dist_sq[i] == 0 || memcmp(clustering_point(c, i), clustering_point(c, anchor),
                                         clustering_bytes(c, 1)) == 0);
}

/* With `limits_sq`, only points that near their center pull, and towards their mean. */
static void sum_pulls(const struct clustering *clustering, const double *limits_sq,
                      struct pulling p)
{
    const struct clustering *c = clustering;
    const struct kernels *kernel = kernels();
    const bool median = c->objective == OBJECTIVE_MEDIAN && !limits_sq;
    for (size_t i = 0; i < c->points.n; i++) {
        const size_t cluster = c->nearest[i], anchor = p.anchors[cluster];
        if (limits_sq && c->dist_sq[i] > limits_sq[cluster])
            continue;
        if (median && holds_back(c, i, anchor)) {
            p.pulls[cluster].held += c->weights[i];
            continue;
        }
        const double pull = c->weights[i] / (median ? sqrt(c->dist_sq[i] + c->extents[i]) : 1);
        p.pulls[cluster].total += pull;
        kernel->add_offset(p.offsets + cluster * c->points.dims, pull, clustering_point(c, i),
                           clustering_point(c, anchor), c->points.dims);
    }
}

static int pull_centers(struct clustering *clustering, const double *limits_sq)
{
    struct clustering *c = clustering;
    const struct pulling p = {array_new(c->k, sizeof(uint32_t)),
                              array_new(c->k, sizeof(struct pull)),
                              array_new(c->k, clustering_bytes(c, 1))};
    int error = p.anchors && p.pulls && p.offsets ? 0 : -ENOMEM;
    if (!error) {
        choose_anchors(c, p.anchors);
        sum_pulls(c, limits_sq, p);
    }
    for (size_t cluster = 0; !error && cluster < c->k; cluster++)
        if (p.pulls[cluster].total > 0 || p.pulls[cluster].held > 0)
            pull_center(p.pulls[cluster], p.offsets + cluster * c->points.dims,
                        clustering_point(c, p.anchors[cluster]), c->finder.divisors, c->points.dims,
                        clustering_center(c, cluster));
    free(p.anchors);
    free(p.pulls);
    free(p.offsets);
    return error;
}

/* The search for one cluster's smallest ball. */
struct enclosure {
    uint32_t farthest; /* from the trial center */
    double radius;     /* around the trial center */
    double best_radius;
    double bound_sq; /* no ball's squared radius is below this */
};

static void find_farthest(const struct clustering *clustering, const double *dist_sq,
                          struct enclosure *enclosures)
{
    const struct clustering *c = clustering;
    for (size_t cluster = 0; cluster < c->k; cluster++)
        enclosures[cluster].radius = -1;
    for (uint32_t i = 0; i < c->points.n; i++) {
        struct enclosure *enclosure = &enclosures[c->nearest[i]];
        const double radius = clustering_loss(c, i, dist_sq[i]);
        if (radius > enclosure->radius) {
            enclosure->radius = radius;
            enclosure->farthest = i;
        }
    }
}

/* Moves the trial center towards the far side of the farthest group: first all the way, and then by
 * the share that raises the bound most (Frank and Wolfe's method, after Yildirim 2008). */
static void step_outwards(const struct clustering *clustering, struct enclosure *enclosure,
                          double dist_sq, bool first, double *trial)
{
    const double radius_sq = enclosure->radius * enclosure->radius;
    const double share = first ? 1 : fmax(0, (1 - enclosure->bound_sq / radius_sq) / 2);
    enclosure->bound_sq = (1 - share) * (enclosure->bound_sq + share * radius_sq);
    kernels()->add_offset(trial, share * enclosure->radius / sqrt(dist_sq),
                          clustering_point(clustering, enclosure->farthest), trial,
                          clustering->points.dims);
}

static int enclose(struct clustering *clustering, unsigned n_steps)
{
    struct clustering *c = clustering;
    const uint32_t dims = c->points.dims;
    struct enclosure *enclosures = array_new(c->k, sizeof *enclosures);
    double *trials = array_new(c->k, clustering_bytes(c, 1));
    int error = enclosures && trials ? 0 : -ENOMEM;
    if (!error)
        memcpy(trials, c->centers, clustering_bytes(c, c->k));

    for (unsigned step = 0; !error && step <= n_steps; step++) {
        const struct selection own = {trials, dims, c->nearest, c->points.n, c->finder.divisors};
        kernels()->measure_pairs(c->points, &own, c->dist_sq);
        find_farthest(c, c->dist_sq, enclosures);
        for (size_t cluster = 0; cluster < c->k; cluster++) {
            struct enclosure *e = &enclosures[cluster];
            double *trial = trials + cluster * dims;
            if (step == 0 ||
                (e->radius < e->best_radius && rows_are_means(rows_of(trial, dims, 1)))) {
                e->best_radius = e->radius;
                memcpy(clustering_center(c, cluster), trial, clustering_bytes(c, 1));
            }
            if (e->radius > 0 && c->dist_sq[e->farthest] > DBL_EPSILON * e->radius * e->radius)
                step_outwards(c, e, c->dist_sq[e->farthest], step == 0, trial);
        }
        error = clustering_spend(c, clustering_pass_work(c, 0) / 2);
    }
    free(enclosures);
    free(trials);
    return error;
}

int clustering_recenter(struct clustering *clustering, unsigned ball_steps)
{
    return clustering->objective == OBJECTIVE_CENTER ? enclose(clustering, ball_steps)
                                                     : pull_centers(clustering, NULL);
}

/* Ostrovsky et al. 2006. */
int clustering_ball_step(struct clustering *clustering)
{
    double *limits_sq = array_new(clustering->k, sizeof(double));
    int error = limits_sq ? finder_gaps(&clustering->finder, limits_sq) : -ENOMEM;
    for (size_t cluster = 0; !error && cluster < clustering->k; cluster++)
        limits_sq[cluster] *= BALL_SHARE_SQ;
    if (!error)
        error = pull_centers(clustering, limits_sq);
    free(limits_sq);
    return error ? error : clustering_assign(clustering);
}
