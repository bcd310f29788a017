#include "summaries.h"

#include "engine/base/array.h"
#include "engine/summary/method.h"

struct summary *summary_empty(const struct summary_options *options)
{
    struct summary *summary;
    assert_int_equal(summary_new(options, &summary), 0);
    return summary;
}

void feed_part(struct summary *summary, const struct summary_batch *whole, size_t first, size_t n,
               size_t batch_size)
{
    for (size_t i = 0; i < n; i += batch_size) {
        const struct summary_batch part =
            batch_slice(whole, first + i, size_min(batch_size, n - i));
        assert_int_equal(summary_add(summary, &part, NULL), 0);
    }
}

struct summary *summary_of_batch(const struct summary_options *options,
                                 const struct summary_batch *batch)
{
    struct summary *summary = summary_empty(options);
    assert_int_equal(summary_add(summary, batch, NULL), 0);
    return summary;
}

struct cloud *cloud_from(const struct summary *summary)
{
    struct cloud *cloud;
    assert_int_equal(summary_cloud(summary, &cloud), 0);
    return cloud;
}

struct encoder encoded(struct summary *summary)
{
    struct encoder encoder = {0};
    summary_encode(summary, &encoder);
    summary_free(summary);
    return encoder;
}

void restart(struct summary **summary, const struct summary_options *options)
{
    struct encoder saved = encoded(*summary);
    struct decoder decoder = {.at = saved.data, .left = saved.size};
    assert_int_equal(summary_decode(options, &decoder, summary), 0);
    assert_int_equal(decoder.left, 0);
    encoder_fini(&saved);
}

struct moments {
    double weight, mean, spread;
};

static struct moments moments_of(struct rows rows, const double *weights, uint32_t dim)
{
    struct moments m = {.weight = array_sum(weights, rows.n)};
    for (size_t i = 0; i < rows.n; i++)
        m.mean += weights[i] / m.weight * rows_at(rows, i, dim);
    for (size_t i = 0; i < rows.n; i++)
        m.spread += weights[i] * pow(rows_at(rows, i, dim) - m.mean, 2);
    return m;
}

static double *weights_at_present(const struct summary_batch *batch, double half_life)
{
    double *weights = array_new(batch->rows.n, sizeof(double)), present = -INFINITY;
    for (size_t i = 0; i < batch->rows.n; i++)
        present = fmax(present, batch_time(batch, i));
    for (size_t i = 0; i < batch->rows.n; i++)
        weights[i] = batch_weight(batch, i) *
                     (half_life > 0 ? exp2((batch_time(batch, i) - present) / half_life) : 1);
    return weights;
}

void assert_conserves(const struct summary *summary, const struct summary_batch *batch,
                      double half_life)
{
    struct cloud *cloud = cloud_from(summary);
    double *weights = weights_at_present(batch, half_life);
    double expected_spread = 0, spread = array_sum(cloud->spreads, cloud->n);
    for (uint32_t dim = 0; dim < cloud->dims; dim++) {
        const struct moments expected = moments_of(batch->rows, weights, dim);
        const struct moments actual =
            moments_of(rows_of(cloud->points, cloud->dims, cloud->n), cloud->weights, dim);
        assert_close(actual.weight, expected.weight, half_life > 0 ? 1e-12 : 0);
        assert_close(summary_stats(summary).weight, expected.weight, half_life > 0 ? 1e-12 : 0);
        assert_close(actual.mean, expected.mean, 1e-11);
        const double divisor = cloud->divisors ? cloud->divisors[dim] : 1;
        expected_spread += expected.spread / divisor / divisor;
        spread += actual.spread / divisor / divisor;
        for (size_t i = 0; i < cloud->n; i++)
            assert_true(cloud->examples[i * cloud->dims + dim] ==
                        rows_at(batch->rows, (size_t)cloud->example_rows[i], dim));
    }
    assert_close(spread, expected_spread, 1e-11);
    free(weights);
    cloud_free(cloud);
}

static bool reaches(const struct cloud *cloud, size_t i, struct rows row)
{
    double dist_sq = 0;
    for (uint32_t dim = 0; dim < cloud->dims; dim++) {
        const double diff = (rows_at(row, 0, dim) - cloud->points[i * cloud->dims + dim]) /
                            (cloud->divisors ? cloud->divisors[dim] : 1);
        dist_sq += diff * diff;
    }
    return sqrt(dist_sq) <= cloud->reaches[i];
}

double assert_covers(const struct summary *summary, struct rows rows)
{
    struct cloud *cloud = cloud_from(summary);
    for (size_t row = 0; row < rows.n; row++) {
        size_t i = 0;
        while (i < cloud->n && !reaches(cloud, i, rows_slice(rows, row, 1)))
            i++;
        assert_true(i < cloud->n);
    }
    const double largest = cloud->reaches[array_argmax(cloud->reaches, cloud->n)];
    cloud_free(cloud);
    return largest;
}

double cost_of_summary(const struct summary *summary, struct rows rows, uint32_t k,
                       enum objective objective)
{
    struct cloud *cloud = cloud_from(summary);
    struct model *model =
        solved_cloud(cloud, (struct solve_options){.k = k, .objective = objective});
    const double cost = plain_cost(objective, rows, model->centers, model->k);
    model_free(model);
    cloud_free(cloud);
    return cost;
}
