#include "engine/summary/sites.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/search/finder.h"

/* A site must be nearer by more than rounding, or an open one could open again. */
#define NEARER (1 - 0x1p-30)

struct ranked {
    double cost;
    uint32_t site;
};

static int by_cost(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->site < b->site ? -1 : 1;
}

int sites_init(struct sites *sites, const struct summary_options *options)
{
    const size_t n = options->n_sites, dims = options->dims;
    struct ranked *order = array_new(n, sizeof *order);
    *sites = (struct sites){
        .n = options->n_sites,
        .points = array_new(n * dims, sizeof(double)),
        .costs = array_new(n, sizeof(double)),
        .starts = array_new(n + 1, sizeof(uint32_t)),
    };
    if (!order || !sites->points || !sites->costs || !sites->starts) {
        free(order);
        return -ENOMEM;
    }
    for (uint32_t i = 0; i < n; i++)
        order[i] = (struct ranked){options->site_costs[i], i};
    qsort(order, n, sizeof *order, by_cost);

    for (uint32_t i = 0; i < n; i++) {
        memcpy(sites->points + i * dims, options->sites + order[i].site * dims,
               dims * sizeof(double));
        sites->costs[i] = order[i].cost;
        if (i == 0 || order[i].cost >= 2 * sites->costs[sites->starts[sites->n_classes - 1]])
            sites->starts[sites->n_classes++] = i;
    }
    sites->starts[sites->n_classes] = sites->n;
    free(order);
    return 0;
}

void sites_fini(struct sites *sites)
{
    free(sites->points);
    free(sites->costs);
    free(sites->starts);
}

uint32_t sites_draw(const struct sites *sites, const struct facilities *facilities,
                    const struct arrival *arrival, double distance, uint64_t seed)
{
    /* Most rows are too close to a facility for any class, even with a site right under them. */
    const uint64_t coins = random_bits(seed, arrival->number);
    uint32_t n_classes = sites->n_classes;
    while (n_classes > 0 &&
           arrival->weight * distance / sites->costs[sites->starts[n_classes - 1]] <=
               random_uniform(coins, n_classes - 1))
        n_classes--;

    uint32_t drawn = sites->n;
    for (uint32_t j = 0; j < n_classes; j++) {
        const size_t start = sites->starts[j];
        const struct selection members = {.values = sites->points + start * facilities->dims,
                                          .stride = facilities->dims,
                                          .n = sites->starts[j + 1] - start,
                                          .divisors = facilities->divisors};
        const struct match match = finder_scan(arrival->row, &members);
        const uint32_t site = (uint32_t)start + match.nearest;
        const double nearer = sqrt(match.dist_sq);
        if (nearer >= NEARER * distance)
            continue;
        if (arrival->weight * (distance - nearer) / sites->costs[site] > random_uniform(coins, j))
            drawn = site;
        distance = nearer;
    }
    return drawn;
}
