/* One round of 2-means on a sample, started from two of its points that are far apart, gives two
 * poles. Every member then goes to the nearer pole, which takes two distances a member. */
#include "engine/summary/bisect.h"

#include <errno.h>

#include "engine/base/array.h"

#define SAMPLE 48

int bisector_init(struct bisector *bisector, const struct facilities *facilities, size_t max_n)
{
    *bisector = (struct bisector){
        .facilities = facilities,
        .poles = array_new(2 * facilities->stride, sizeof(double)),
        .dist_sq = array_new(2 * max_n, sizeof(double)),
        .upper = array_new(max_n, sizeof(uint32_t)),
    };
    return bisector->poles && bisector->dist_sq && bisector->upper ? 0 : -ENOMEM;
}

void bisector_fini(struct bisector *bisector)
{
    free(bisector->poles);
    free(bisector->dist_sq);
    free(bisector->upper);
}

static struct rows average(const struct facilities *facilities, const uint32_t *members, size_t n,
                           double *mean)
{
    const struct kernels *kernel = kernels();
    const double *first = facilities_mean(facilities, members[0]);
    const double share = 1 / (double)n;
    memcpy(mean, first, facilities->stride * sizeof(double));
    for (size_t i = 1; i < n; i++)
        kernel->add_offset(mean, share, facilities_mean(facilities, members[i]), first,
                           (uint32_t)facilities->stride);
    return rows_of(mean, facilities->dims, 1);
}

struct rows bisector_centroid(struct bisector *bisector, const uint32_t *members, size_t n)
{
    return average(bisector->facilities, members, n, bisector->poles);
}

static struct rows farthest_from(struct bisector *bisector, struct rows point,
                                 const uint32_t *members, size_t n)
{
    const struct selection means = facilities_select(bisector->facilities, members, n);
    kernels()->measure_from(point, &means, bisector->dist_sq);
    return facilities_row(bisector->facilities, members[array_argmax(bisector->dist_sq, n)]);
}

/* Members that the poles cannot tell apart are cut in the middle. */
static size_t part(struct bisector *bisector, struct rows lower_pole, struct rows upper_pole,
                   uint32_t *members, size_t n)
{
    const struct selection means = facilities_select(bisector->facilities, members, n);
    double *to_lower = bisector->dist_sq, *to_upper = bisector->dist_sq + n;
    kernels()->measure_from(lower_pole, &means, to_lower);
    kernels()->measure_from(upper_pole, &means, to_upper);

    size_t n_lower = 0;
    for (size_t i = 0; i < n; i++) { /* without a branch, which would be a coin toss */
        members[n_lower] = bisector->upper[i - n_lower] = members[i];
        n_lower += to_lower[i] <= to_upper[i];
    }
    memcpy(members + n_lower, bisector->upper, (n - n_lower) * sizeof *members);
    return n_lower == 0 || n_lower == n ? n / 2 : n_lower;
}

size_t bisector_cut(struct bisector *bisector, uint32_t *members, size_t n)
{
    const struct facilities *facilities = bisector->facilities;
    const size_t n_sample = size_min(n, SAMPLE);
    uint32_t sample[SAMPLE] = {0};
    for (size_t i = 0; i < n_sample; i++)
        sample[i] = members[i * n / n_sample];

    struct rows lower = facilities_row(facilities, sample[0]);
    struct rows upper = farthest_from(bisector, lower, sample, n_sample);
    lower = farthest_from(bisector, upper, sample, n_sample);

    const size_t cut = part(bisector, lower, upper, sample, n_sample);
    lower = average(facilities, sample, cut, bisector->poles);
    upper = average(facilities, sample + cut, n_sample - cut, bisector->poles + facilities->stride);
    return part(bisector, lower, upper, members, n);
}
