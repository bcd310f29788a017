/* Streams, and checks of a summary against the points that went into it. */
#ifndef SHOAL_TESTS_ENGINE_SUMMARIES_H
#define SHOAL_TESTS_ENGINE_SUMMARIES_H

#include "solving.h"

struct summary *summary_empty(const struct summary_options *options);
/* Adds `n` rows of a batch from `first` on, `batch_size` at a time. */
void feed_part(struct summary *summary, const struct summary_batch *whole, size_t first, size_t n,
               size_t batch_size);
struct summary *summary_of_batch(const struct summary_options *options,
                                 const struct summary_batch *batch);
struct cloud *cloud_from(const struct summary *summary);

/* Frees the summary. */
struct encoder encoded(struct summary *summary);
/* Replaces the summary by its decoded encoding. */
void restart(struct summary **summary, const struct summary_options *options);

/* The cloud has the weight, mean and total spread of the batch's rows, whose weights halve with
 * each `half_life` (0 for never) before the latest time. Its examples are rows of the batch. */
void assert_conserves(const struct summary *summary, const struct summary_batch *batch,
                      double half_life);

/* Every row is within the reach of some facility. Returns the largest reach. */
double assert_covers(const struct summary *summary, struct rows rows);

/* What k centers that are solved from the summary cost on all rows. */
double cost_of_summary(const struct summary *summary, struct rows rows, uint32_t k,
                       enum objective objective);

#endif
