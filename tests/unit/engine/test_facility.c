/* Online facility location. */
#include "summaries.h"

enum {
    N = 400,
    DIMS = 2,
    N_SITES = 10,
    N_SEEDS = 20
};

static double points[N * DIMS], weights[N], costs[N_SITES];
static const struct summary_batch stream = {.rows = {points, SCALAR_F64, DIMS, N}};
static const double *const sites = points + 100 * DIMS;

static int make_stream(void **state)
{
    (void)state;
    for (size_t i = 0; i < N * DIMS; i++) {
        const size_t row = i / DIMS, group = random_bits(1, row) % 5;
        points[i] = 30 * random_uniform(2, group * DIMS + i % DIMS) + random_normal(3, i);
        weights[row] = (double)(row % 4);
        costs[i % N_SITES] = 5 * exp2(6 * random_uniform(4, i));
    }
    return 0;
}

static struct summary_options with_sites(uint64_t seed)
{
    return (struct summary_options){
        SUMMARY_FACILITY, DIMS, N, seed, .n_sites = N_SITES, .sites = sites, .site_costs = costs};
}

/* Adds the batch, and checks that its labels can be recalled. */
static struct model *locate(const struct summary_options *options,
                            const struct summary_batch *batch, const struct assignment *given)
{
    struct summary *summary = summary_empty(options);
    struct assignment recalled = assignment_new(N);
    struct model *model;
    assert_int_equal(summary_add(summary, batch, given), 0);
    assert_int_equal(summary_recall(summary, batch, &recalled), 0);
    assert_memory_equal(given->labels, recalled.labels, N * sizeof(int64_t));
    assert_memory_equal(given->distances, recalled.distances, N * sizeof(double));
    assert_int_equal(summary_model(summary, &model), 0);
    assignment_free(recalled);
    summary_free(summary);
    return model;
}

static void labels_follow_meyerson_until_the_capacity(void **state)
{
    (void)state;
    const struct summary_options options = {SUMMARY_FACILITY, DIMS, 24, 7, .facility_cost = 10};
    struct assignment given = assignment_new(N);
    struct model *model =
        locate(&options, &(struct summary_batch){stream.rows, .weights = weights}, &given);
    assert_int_equal(given.labels[0], -1); /* it has no weight, and nothing is open */

    double centers[24 * DIMS] = {0}, cost = 0;
    size_t k = 0;
    for (size_t i = 1; i < N; i++) {
        const double *point = points + i * DIMS;
        size_t label = plain_nearest(point, centers, DIMS, k);
        double price = weights[i] * sqrt(plain_dist_sq(point, centers + label * DIMS, DIMS));
        if (k == 0 || (k < 24 && price / 10 > random_uniform(7, i))) {
            label = k++;
            price = 10;
            memcpy(centers + label * DIMS, point, sizeof(double) * DIMS);
        }
        cost += price;
        assert_int_equal(given.labels[i], label);
    }
    assert_memory_equal(model->centers, centers, sizeof centers);
    assert_close(model->cost, cost, 1e-12);
    model_free(model);
    assignment_free(given);
}

static void only_sites_open_each_once_and_at_its_true_cost(void **state)
{
    (void)state;
    const double divisors[DIMS] = {0.5, 3};
    struct summary_options options = with_sites(1);
    options.scaling = SCALING_GIVEN;
    options.divisors = divisors;
    struct assignment given = assignment_new(N);
    struct model *model = locate(&options, &stream, &given);

    bool open[N_SITES] = {0};
    double opening = 0, service = 0;
    for (size_t c = 0; c < model->k; c++) {
        const size_t site = plain_nearest(model->centers + c * DIMS, sites, DIMS, N_SITES);
        assert_memory_equal(model->centers + c * DIMS, sites + site * DIMS, sizeof(double[DIMS]));
        assert_false(open[site]);
        open[site] = true;
        opening += costs[site];
    }
    for (size_t i = 0; i < N; i++) {
        const double *point = points + i * DIMS, *center = model->centers + given.labels[i] * DIMS;
        service += hypot((point[0] - center[0]) / 0.5, (point[1] - center[1]) / 3);
    }
    assert_close(model->opening_cost, opening, 1e-14);
    assert_close(model->cost, opening + service, 1e-12);
    assert_memory_equal(model->divisors, divisors, sizeof divisors);
    model_free(model);
    assignment_free(given);
}

/* Tries every set of sites. */
static double optimum(const double *site_costs)
{
    double best = INFINITY, centers[N_SITES * DIMS];
    for (unsigned set = 1; set < 1U << N_SITES; set++) {
        double cost = 0;
        size_t k = 0;
        for (size_t site = 0; site < N_SITES; site++) {
            if (set >> site & 1) {
                memcpy(centers + k++ * DIMS, sites + site * DIMS, sizeof(double[DIMS]));
                cost += site_costs[site];
            }
        }
        best = fmin(best, cost + plain_cost(OBJECTIVE_MEDIAN, stream.rows, centers, k));
    }
    return best;
}

static double mean_cost(struct summary_options options)
{
    struct assignment given = assignment_new(N);
    double total = 0;
    for (options.seed = 0; options.seed < N_SEEDS; options.seed++) {
        struct model *model = locate(&options, &stream, &given);
        total += model->cost;
        model_free(model);
    }
    assignment_free(given);
    return total / N_SEEDS;
}

static void shuffled_input_costs_less_than_twice_the_best_set_of_sites(void **state)
{
    (void)state;
    const double ratio = mean_cost(with_sites(0)) / optimum(costs);
    assert_true(ratio >= 1 && ratio < 2);

    double uniform[N_SITES];
    for (size_t site = 0; site < N_SITES; site++)
        uniform[site] = 30;
    const struct summary_options anywhere = {SUMMARY_FACILITY, DIMS, N, .facility_cost = 30};
    assert_true(mean_cost(anywhere) < 2 * optimum(uniform));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_follow_meyerson_until_the_capacity),
        cmocka_unit_test(only_sites_open_each_once_and_at_its_true_cost),
        cmocka_unit_test(shuffled_input_costs_less_than_twice_the_best_set_of_sites),
    };
    return cmocka_run_group_tests(tests, make_stream, NULL);
}
