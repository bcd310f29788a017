/* Ward's agglomeration (1963), within the groups of an index.
 *
 * Merging facilities a and b adds W_a W_b / (W_a + W_b) |mean_a - mean_b|^2 to the spread. Each
 * facility keeps its cheapest partner among the later members of its group, in one heap. Merging
 * the cheapest pair never makes another pair cheaper than what the heap has for it, so an offer
 * only needs checking when it comes to the top. With groups of g, that takes about n g distances.
 *
 * For medians the distance is not squared, and for k-center the cost is the united ball's radius.
 * There the order of merges is only nearly the cheapest. */
#include "engine/summary/ward.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"
#include "engine/summary/balls.h"
#include "engine/summary/table.h"

/* One round leaves at least this share. After more, the nearest pairs would lie across groups. */
#define ROUND_SHARE 0.5

struct offer {
    double cost;
    const uint32_t *members; /* the facility itself, then the later members of its group */
    uint32_t n_later;
    uint32_t partner;
    uint32_t made_at; /* merges done by then */
};

struct ward {
    struct facilities *facilities;
    struct offer *heap;
    size_t n_offers;
    uint32_t n_merges;
    double ceiling;
    uint32_t *changed_at; /* for each facility, the last merge that it was in, from 1 */
    double *dist_sq;
    double *bars; /* for each facility, 0 or, if it takes no part, infinity */
};

/* `dist_sq` is between the means or, for k-center, the poles. */
static inline double merge_cost(const struct facilities *f, uint32_t a, uint32_t b, double dist_sq)
{
    if (f->objective == OBJECTIVE_CENTER)
        return united_radius(f->radii[a], f->radii[b], sqrt(dist_sq));
    return f->weights[a] * (f->weights[b] / (f->weights[a] + f->weights[b])) *
           facilities_price(f, dist_sq);
}

/* False if no partner is left. */
static bool renew(const struct ward *ward, struct offer *offer)
{
    const struct facilities *facilities = ward->facilities;
    const uint32_t self = offer->members[0], *later = offer->members + 1;
    if (ward->bars[self] > 0)
        return false;
    const bool by_poles = facilities->objective == OBJECTIVE_CENTER;
    struct selection others = facilities_select(facilities, later, offer->n_later);
    if (by_poles)
        others = balls_select(facilities, later, offer->n_later);
    const struct rows own = rows_of(others.values + self * others.stride, facilities->dims, 1);
    kernels()->measure_from(own, &others, ward->dist_sq);

    uint32_t partner = self;
    double lowest = INFINITY;
    for (size_t i = 0; i < others.n; i++) { /* without a branch, which would be a coin toss */
        const double cost = saturated(merge_cost(facilities, self, later[i], ward->dist_sq[i]));
        const double offered = cost + ward->bars[later[i]];
        partner ^= (partner ^ later[i]) & -(uint32_t)(offered < lowest);
        lowest = offered < lowest ? offered : lowest;
    }
    *offer = (struct offer){lowest, offer->members, offer->n_later, partner, ward->n_merges};
    return partner != self;
}

static void sift_down(struct ward *ward, size_t place)
{
    struct offer *heap = ward->heap;
    const struct offer sinking = heap[place];
    for (size_t child; (child = 2 * place + 1) < ward->n_offers; place = child) {
        child += child + 1 < ward->n_offers && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= sinking.cost)
            break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

static void gather_offers(struct ward *ward, const struct index *index)
{
    ward->n_offers = 0;
    for (size_t g = 0; g < index->pivots.n; g++) {
        const struct group *group = &index->groups[g];
        for (uint32_t i = 0; i + 1 < group->anchors.n; i++) {
            struct offer *offer = &ward->heap[ward->n_offers];
            *offer = (struct offer){.members = group->members + i, group->anchors.n - i - 1};
            ward->n_offers += renew(ward, offer);
        }
    }
    for (size_t place = ward->n_offers / 2; place-- > 0;)
        sift_down(ward, place);
}

static double merge_cheapest(struct ward *ward, uint32_t goal)
{
    double dearest = 0;
    while (ward->n_offers > 0 && ward->heap->cost <= ward->ceiling &&
           ward->facilities->n - ward->n_merges > goal) {
        struct offer *top = ward->heap;
        const uint32_t self = top->members[0];
        if (ward->changed_at[self] <= top->made_at &&
            ward->changed_at[top->partner] <= top->made_at) {
            facilities_merge(ward->facilities, self, top->partner);
            ward->changed_at[self] = ward->changed_at[top->partner] = ++ward->n_merges;
            ward->bars[top->partner] = INFINITY;
            dearest = fmax(dearest, top->cost);
        }
        if (!renew(ward, top))
            *top = ward->heap[--ward->n_offers];
        sift_down(ward, 0);
    }
    return dearest;
}

/* Lets those take part whose time is no later than `latest`. Returns how many others are left. */
static uint32_t admit(struct ward *ward, double latest)
{
    const struct facilities *f = ward->facilities;
    uint32_t n_barred = 0;
    for (uint32_t i = 0; i < f->n; i++) {
        const bool too_late = f->timed && f->times[i] > latest;
        ward->bars[i] = too_late || f->weights[i] == 0 ? INFINITY : 0;
        n_barred += too_late;
    }
    return n_barred;
}

static void thin_stale(struct ward *ward, const struct index *index, uint32_t goal, double stale)
{
    const uint32_t stale_goal = admit(ward, stale) + goal / 2;
    if (ward->facilities->n > stale_goal) {
        gather_offers(ward, index);
        merge_cheapest(ward, stale_goal > goal ? stale_goal : goal);
    }
}

static int run_round(struct facilities *facilities, const struct index *index,
                     struct reduction round, double *dearest)
{
    struct ward ward = {
        .facilities = facilities,
        .ceiling = round.ceiling,
        .bars = array_new(facilities->n, sizeof(double)),
        .heap = array_new(facilities->n, sizeof(struct offer)),
        .changed_at = array_new(facilities->n, sizeof(uint32_t)),
        .dist_sq = array_new(facilities->n, sizeof(double)),
    };
    int error = ward.bars && ward.heap && ward.changed_at && ward.dist_sq ? 0 : -ENOMEM;
    if (!error) {
        if (facilities->timed)
            thin_stale(&ward, index, round.goal, round.stale);
        admit(&ward, INFINITY);
        gather_offers(&ward, index);
        *dearest = fmax(*dearest, merge_cheapest(&ward, round.goal));
        table_compact(facilities);
    }
    free(ward.bars);
    free(ward.heap);
    free(ward.changed_at);
    free(ward.dist_sq);
    return error;
}

int ward_reduce(struct facilities *facilities, struct index *index, struct reduction reduction,
                double *dearest)
{
    *dearest = 0;
    while (facilities->n > reduction.goal) {
        struct reduction round = reduction;
        round.goal = (uint32_t)fmax(reduction.goal, ROUND_SHARE * facilities->n);
        if (run_round(facilities, index, round, dearest) != 0)
            return -ENOMEM;
        if (facilities->n <= reduction.goal ||
            (facilities->n > round.goal && isfinite(round.ceiling)))
            break;
        if (index_build(index, facilities, facilities->n) != 0)
            return -ENOMEM;
    }
    return 0;
}
