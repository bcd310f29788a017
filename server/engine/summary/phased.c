/* Streaming k-means and k-median in phases (Braverman, Meyerson, Ostrovsky, Roytman, Shindler and
 * Tagiku 2011).
 *
 * With L a guess at the optimal cost and u = k (1 + log n), facilities open online at f = L / u.
 * A phase ends when its service cost passes gamma L or its facilities pass (gamma - 1) u. L is then
 * multiplied by beta, and the facilities go through the same rule again, as weighted points.
 *
 * Our departures:
 * - n is the number of rows when the phase starts, and the capacity ends a phase too.
 * - Guesses that could not free a fixed share of the facilities are skipped, the first one
 *   included, so no scale is assumed. With that, and since no phase ends on its cost before it has
 *   read as many rows as it has facilities, the time is linear.
 * - A replayed facility looks for its nearest only within its group of the index.
 * - By default beta is small, and gamma is whatever fills the capacity. */
#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"
#include "engine/summary/online.h"
#include "engine/summary/quantile.h"
#include "engine/summary/table.h"

#define PRACTICAL_BETA 1.25
#define MIN_FACILITIES_PER_CENTER 4

struct phased {
    struct online online;
    double beta, gamma; /* gamma is 0 to follow the capacity */
    uint32_t k;
    uint64_t started_at; /* the phase's first row */
    double paid;         /* its service cost, in multiples of f */
    uint64_t drawn_at;   /* the row for which the budget was drawn */
};

static double unit_at(const struct phased *phased, uint64_t row)
{
    return phased->k * (1 + log2((double)row + 1));
}

/* (gamma - 1) u, within what is useful and what there is room for. */
static double facility_limit(const struct phased *phased)
{
    const double wanted = (phased->gamma - 1) * unit_at(phased, phased->started_at);
    return fmin(phased->online.base.capacity,
                phased->gamma > 0 ? fmax(wanted, MIN_FACILITIES_PER_CENTER * (double)phased->k)
                                  : INFINITY);
}

static bool phase_ends(struct online *online, uint64_t row)
{
    struct phased *phased = (struct phased *)online;
    if (online->opening_cost > 0)
        phased->paid += fmax(0, random_exponential(online->base.seed, phased->drawn_at) -
                                    online->budget / online->opening_cost);
    phased->drawn_at = row + 1;

    const uint32_t n = online->base.facilities.n;
    const double limit = facility_limit(phased), unit = unit_at(phased, phased->started_at);
    const double gamma = phased->gamma > 0 ? phased->gamma : 1 + limit / unit;
    return n > limit || (phased->paid > gamma * unit && row - phased->started_at >= n);
}

/* One pass of the facilities through the opening rule. */
struct replay {
    struct facilities *facilities;
    uint64_t seed;
    uint32_t *survivors; /* in the group at hand, so far */
    double *dist_sq;
    struct sample *samples;
};

/* The least f at which a facility joins the nearest of n > 0 others, which is *nearest. */
static double joining_cost(const struct replay *replay, uint32_t facility, const uint32_t *others,
                           size_t n, uint32_t *nearest)
{
    const struct facilities *facilities = replay->facilities;
    const struct selection means = facilities_select(facilities, others, n);
    kernels()->measure_from(facilities_row(facilities, facility), &means, replay->dist_sq);
    const size_t best = array_argmin(replay->dist_sq, n);
    const double price =
        facilities->weights[facility] * facilities_price(facilities, replay->dist_sq[best]);
    *nearest = others[best];
    return fmin(price / random_uniform(replay->seed, facility), ONLINE_MAX_COST);
}

/* Below this f, fewer than `n_joins` facilities can join; at it, at least one does. */
static double least_useful_cost(const struct replay *replay, const struct index *index,
                                size_t n_joins)
{
    size_t n = 0;
    for (size_t g = 0; g < index->pivots.n; g++) {
        const uint32_t *members = index->groups[g].members;
        for (uint32_t i = 1, nearest; i < index->groups[g].anchors.n; i++)
            replay->samples[n++] =
                (struct sample){joining_cost(replay, members[i], members, i, &nearest), 1};
    }
    return quantile_below_tail(replay->samples, n, (double)(n - size_min(n, n_joins)));
}

static void replay_group(const struct replay *replay, const struct group *group, double cost)
{
    size_t n = 0;
    for (size_t i = 0; i < group->anchors.n; i++) {
        uint32_t facility = group->members[i], nearest = 0;
        if (n > 0 && joining_cost(replay, facility, replay->survivors, n, &nearest) <= cost)
            facilities_merge(replay->facilities, nearest, facility);
        else
            replay->survivors[n++] = facility;
    }
}

static int replay_until(struct online *online, struct replay *replay, uint32_t goal)
{
    struct facilities *facilities = replay->facilities;
    struct index *index = &online->index;
    for (;;) {
        if (facilities->n > goal)
            online->opening_cost =
                fmax(online->opening_cost, least_useful_cost(replay, index, facilities->n - goal));
        for (size_t g = 0; g < index->pivots.n; g++)
            replay_group(replay, &index->groups[g], online->opening_cost);
        table_compact(facilities);
        if (facilities->n <= goal)
            return 0;
        if (index_build(index, facilities, online->base.capacity) != 0)
            return -ENOMEM;
        replay->seed++;
    }
}

static int start_phase(struct online *online, uint32_t goal, uint64_t row)
{
    struct phased *phased = (struct phased *)online;
    online->opening_cost *= unit_at(phased, phased->started_at) / unit_at(phased, row);
    online->opening_cost = fmin(online->opening_cost * phased->beta, ONLINE_MAX_COST);
    phased->started_at = phased->drawn_at = row;
    phased->paid = 0;

    const uint32_t n = online->base.facilities.n;
    struct replay replay = {
        .facilities = &online->base.facilities,
        .seed = random_bits(~online->base.seed, row),
        .survivors = array_new(n, sizeof(uint32_t)),
        .dist_sq = array_new(n, sizeof(double)),
        .samples = array_new(n, sizeof(struct sample)),
    };
    goal = (uint32_t)fmax(1, goal * facility_limit(phased) / online->base.capacity);
    int error = replay.survivors && replay.dist_sq && replay.samples
                    ? replay_until(online, &replay, goal)
                    : -ENOMEM;
    free(replay.survivors);
    free(replay.dist_sq);
    free(replay.samples);
    return error;
}

static int phased_init(struct summary *summary, const struct summary_options *options)
{
    const double alpha = options->objective == OBJECTIVE_MEANS ? 2 : 1;
    const double c = 3 * alpha + 2 * M_E / (M_E - 1), term = 2 * alpha * alpha * c;
    const double beta = options->proof ? term + 2 * alpha : PRACTICAL_BETA;
    const double gamma = options->proof ? 2 * alpha * c * term + term : 0;

    struct phased *phased = (struct phased *)summary;
    phased->k = options->k;
    phased->beta = options->beta > 0 ? options->beta : beta;
    phased->gamma = options->gamma > 0 ? options->gamma : gamma;
    return 0;
}

static void phased_encode(const struct summary *summary, struct encoder *encoder)
{
    const struct phased *phased = (const struct phased *)summary;
    encode_u32(encoder, phased->k);
    if (!summary->verbatim) {
        encode_u64(encoder, phased->started_at);
        encode_u64(encoder, phased->drawn_at);
        encode_f64(encoder, phased->paid);
    }
    online_encode(summary, encoder);
}

static int phased_decode(struct summary *summary, struct decoder *decoder)
{
    struct phased *phased = (struct phased *)summary;
    phased->k = decode_u32(decoder);
    if (!summary->verbatim) {
        phased->started_at = decode_u64(decoder);
        phased->drawn_at = decode_u64(decoder);
        phased->paid = decode_f64(decoder);
    }
    if (!decoder_require(decoder, phased->k > 0 && phased->paid >= 0))
        return -EBADMSG;
    return online_decode(summary, decoder);
}

static const struct policy policy = {.reduce = start_phase, .opened = phase_ends};
const struct method method_phased = {
    .size = sizeof(struct phased),
    .policy = &policy,
    .init = phased_init,
    .fini = online_fini,
    .adopt = online_adopt,
    .add = online_add,
    .revise = online_revise,
    .stats = online_stats,
    .encode = phased_encode,
    .decode = phased_decode,
};
