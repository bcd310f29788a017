#include "client/cli/dominance.h"

#include <math.h>

#include "client/cli/memory.h"
#include "client/cli/values.h"

#define FEWEST_FACILITIES 10
#define MOST_NUMBERS (1U << 20) /* of a summary that is worth fetching for this */
#define TIMES_THE_OTHERS 4      /* its variance, over the mean of theirs */

static double variance(const struct shoal_summary *summary, size_t dim)
{
    double weight = 0;
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; i < summary->n_points; i++) {
        double x = summary->points[i * summary->dims + dim];
        double step = x - mean;
        weight += summary->weights[i];
        mean += weight > 0 ? step * summary->weights[i] / weight : 0;
        squares += summary->weights[i] * step * (x - mean);
    }
    return squares / weight;
}

/* The share of the variance in the widest field, or 0 unless that field dominates. */
static double find_dominant(const struct shoal_summary *summary, size_t *widest)
{
    double largest = 0;
    double total = 0;
    size_t n_moving = 0;
    for (size_t dim = 0; dim < summary->dims; dim++) {
        double own = variance(summary, dim);
        total += own;
        n_moving += own > 0;
        if (own > largest) {
            largest = own;
            *widest = dim;
        }
    }
    double others = total - largest;
    bool dominates = n_moving > 1 && largest > others &&
                     largest * (double)(n_moving - 1) > TIMES_THE_OTHERS * others;
    return dominates ? largest / total : 0;
}

static bool could_be_scaled(const struct shoal_description *session)
{
    const char *method = text_at(&session->options, "method");
    return !session->scale && !session->warming_up && session->dims > 1 &&
           !(method && strcmp(method, "facility") == 0);
}

void dominance_tell(struct shoal_client *client, const char *session, const char *remedy)
{
    struct shoal_description about;
    if (shoal_describe(client, session, &about) != 0 || !could_be_scaled(&about) ||
        about.facilities < FEWEST_FACILITIES || about.facilities * about.dims > MOST_NUMBERS)
        return;
    struct shoal_summary summary;
    size_t dim = 0;
    double share =
        shoal_summary(client, session, &summary) == 0 ? find_dominant(&summary, &dim) : 0;
    if (share == 0 || shoal_describe(client, session, &about) != 0)
        return;
    char *name = dim < about.fields.n ? format_string("%s", about.fields.items[dim])
                                      : format_string("x%zu", dim + 1);
    note("%s has %.0f%% of the spread, so it decides most of the result; if the fields have "
         "different units, %s --scale standard",
         name, floor(100 * share), remedy);
    free(name);
}
