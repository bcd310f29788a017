/* libshoal as a program uses it: the public header alone. test_library.py builds this, and runs it
 * as `library_driver HOST:PORT TEST`. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <shoal/shoal.h>

#define N_BATCHES 40

static const char *address;

static int open_client(void **state)
{
    const struct shoal_settings settings = {.address = address, .window_batches = 8};
    return shoal_client_new(&settings, (struct shoal_client **)state);
}

static int close_client(void **state)
{
    shoal_client_free(*state);
    return 0;
}

static struct shoal_batch column_of(const double *numbers, size_t n)
{
    return (struct shoal_batch){.points = numbers, .n_points = n, .dims = 1};
}

static uint64_t count_of(struct shoal_client *client, const char *session)
{
    struct shoal_description description;
    assert_int_equal(shoal_describe(client, session, &description), 0);
    return description.count;
}

static void sessions_are_created_listed_and_dropped(void **state)
{
    struct shoal_client *client = *state;
    const char *const fields[] = {"temp", "rpm"};
    const struct shoal_session_options options = {.fields = {fields, 2}, .k = 3, .capacity = 64};
    struct shoal_description session;
    assert_int_equal(shoal_create(client, "a", &options, &session), 0);
    assert_string_equal(session.name, "a");
    assert_string_equal(session.fields.items[1], "rpm");
    assert_int_equal(session.dims, 2);
    assert_int_equal(session.capacity, 64);

    const struct shoal_session_options change = {.k = 5};
    assert_int_equal(shoal_configure(client, "a", &change, &session), 0);
    assert_true(shoal_value_number(shoal_value_get(&session.options, "k")) == 5);
    assert_int_equal(shoal_create(client, "a", &options, NULL), SHOAL_ECONFLICT);
    assert_int_equal(shoal_create(client, "b", NULL, NULL), 0);

    struct shoal_listing listing;
    assert_int_equal(shoal_list(client, &(struct shoal_list_options){.limit = 1}, &listing), 0);
    assert_int_equal(listing.n_sessions, 1);
    assert_string_equal(listing.sessions[0].name, "a");
    assert_string_equal(listing.next, "a");

    struct shoal_info info;
    assert_int_equal(shoal_info(client, &info), 0);
    assert_string_equal(info.version, SHOAL_VERSION);
    assert_int_equal(info.sessions, 2);

    bool existed = false;
    assert_int_equal(shoal_drop(client, "a", &existed), 0);
    assert_true(existed);
    assert_int_equal(shoal_describe(client, "a", &session), SHOAL_ENO_SESSION);
    assert_int_equal(shoal_call(client, "nonsense", NULL, 0, NULL), SHOAL_EUNKNOWN_METHOD);
    assert_int_equal(shoal_ping(client), 0);
}

static void points_come_back_as_centers_and_labels(void **state)
{
    struct shoal_client *client = *state;
    assert_int_equal(shoal_create(client, "s", &(struct shoal_session_options){.k = 1}, NULL), 0);
    struct shoal_centers model;
    assert_int_equal(shoal_centers(client, "s", NULL, &model), 0);
    assert_int_equal(model.k, 0);

    const float points[] = {0, 1, NAN, 1, 4, 1};
    const double weights[] = {3, 1, 1};
    const struct shoal_batch batch = {SHOAL_F32, points, 3, 2, .weights = weights};
    struct shoal_outcome outcome;
    assert_int_equal(shoal_add(client, "s", &batch, NULL, &outcome), 0);
    assert_int_equal(outcome.accepted, 2);
    assert_int_equal(outcome.n_errors, 1);
    assert_int_equal(outcome.errors[0].row, 1);

    assert_int_equal(shoal_centers(client, "s", NULL, &model), 0);
    assert_true(model.k == 1 && model.dims == 2 && model.count == 2);
    assert_float_equal(model.centers[0], 1, 1e-6);
    assert_float_equal(model.weights[0], 4, 1e-6);
    assert_float_equal(model.radii[0], sqrt(3), 1e-6);
    assert_float_equal(model.cost, 12, 1e-5);
    int64_t id = model.ids[0];

    assert_int_equal(shoal_assign(client, "s", &batch, NULL, &outcome), 0);
    assert_true(outcome.labels[0] == id && outcome.labels[1] == -1 && isnan(outcome.scores[1]));
    assert_float_equal(outcome.distances[2], 3, 1e-6);
    assert_float_equal(outcome.scores[2], sqrt(3), 1e-6);

    struct shoal_summary summary;
    assert_int_equal(shoal_summary(client, "s", &summary), 0);
    assert_true(summary.n_points == 2 && summary.dims == 2);
    assert_true(summary.weights[0] + summary.weights[1] == 4);
}

struct log {
    size_t n;
    int codes[N_BATCHES];
    uint64_t first_rows[N_BATCHES];
};

static void write_log(void *context, int code, const struct shoal_outcome *outcome)
{
    struct log *log = context;
    log->first_rows[log->n] = outcome ? outcome->first_row : 0;
    log->codes[log->n++] = code;
}

static void send_one(struct shoal_client *client, const char *session, const char *field,
                     struct log *log)
{
    struct shoal_batch batch = column_of(&(double){7}, 1);
    batch.fields = (struct shoal_names){&field, 1};
    assert_int_equal(shoal_send_add(client, session, &batch, NULL, write_log, log), 0);
}

static void results_come_in_order_across_sessions(void **state)
{
    const char *const sessions[] = {"a", "b", "c", "d"};
    struct log log = {0};
    for (size_t i = 0; i < N_BATCHES; i++) {
        send_one(*state, sessions[i % 4], "x", &log);
        assert_true(i + 1 - log.n < 8);
    }
    assert_int_equal(shoal_flush(*state), 0);
    assert_int_equal(log.n, N_BATCHES);
    for (size_t i = 0; i < N_BATCHES; i++)
        assert_int_equal(log.first_rows[i], i / 4);
}

static void a_refused_batch_costs_only_itself(void **state)
{
    struct log log = {0};
    for (size_t i = 0; i < N_BATCHES; i++)
        send_one(*state, "s", i % 10 == 9 ? "wrong" : "x", &log);
    assert_int_equal(shoal_flush(*state), SHOAL_EINVALID);
    for (size_t i = 0; i < N_BATCHES; i++)
        assert_int_equal(log.codes[i], i % 10 == 9 ? SHOAL_EINVALID : 0);

    log.n = 0;
    send_one(*state, "s", "x", &log);
    assert_int_equal(shoal_flush(*state), 0);
    assert_int_equal(count_of(*state, "s"), N_BATCHES - N_BATCHES / 10 + 1);
}

static void adding_goes_on_after_a_drop(void **state)
{
    struct log log = {0};
    for (size_t i = 0; i < 10; i++) {
        if (i == 4)
            assert_int_equal(shoal_drop(*state, "s", NULL), 0);
        send_one(*state, "s", "x", &log);
    }
    assert_int_equal(shoal_flush(*state), 0);
    assert_int_equal(count_of(*state, "s"), 6);
}

static void unfit_batches_are_refused_unsent(void **state)
{
    const struct shoal_batch huge = column_of(NULL, SIZE_MAX / 2);
    const struct shoal_batch flat = {.n_points = 1};
    assert_int_equal(shoal_add(*state, "s", &huge, NULL, NULL), SHOAL_ETOO_LARGE);
    assert_int_equal(shoal_send_add(*state, "s", &flat, NULL, NULL, NULL), SHOAL_EINVALID);
    assert_non_null(strstr(shoal_client_error(*state), "dimensions"));
}

static void freeing_calls_back_what_is_in_flight(void **state)
{
    struct log log = {0};
    send_one(*state, "s", "x", &log);
    shoal_client_free(*state);
    *state = NULL;
    assert_int_equal(log.n, 1);
    assert_int_equal(log.codes[0], SHOAL_ECANCELLED);
}

static void options_are_set_and_removed(void **state)
{
    const struct shoal_range ranges[] = {{"b", 0, INFINITY}};
    const struct shoal_session_options options = {
        .fields = {(const char *[]){"a", "b"}, 2},
        .k = SHOAL_K_AUTO,
        .divisors = {(double[]){1000, 2}, 2},
        .ranges = {ranges, 1},
        .half_life_s = 60,
    };
    assert_int_equal(shoal_create(*state, "s", &options, NULL), 0);
    const struct shoal_batch batch = {.points = (double[]){0, 1, 30, 1, 5, -1},
                                      .n_points = 3,
                                      .dims = 2,
                                      .times = (double[]){1e9, 1e9 + 60, 1e9}};
    assert_int_equal(shoal_add(*state, "s", &batch, NULL, NULL), 0);

    const struct shoal_session_options change = {.removed = {(const char *[]){"ranges"}, 1}};
    struct shoal_description session;
    assert_int_equal(shoal_configure(*state, "s", &change, &session), 0);
    assert_int_equal(shoal_value_get(&session.options, "ranges")->kind, SHOAL_NIL);
    assert_true(session.rows == 3 && session.rejected == 1 && session.last_arrival > 1e9);
    assert_true(session.scale[0] == 1000 && session.scale[1] == 2);
    assert_float_equal(session.weight, 1.5, 1e-6);
}

/* Two clusters of kept points: around 0, and around 100. */
static void add_two_clusters(struct shoal_client *client)
{
    const struct shoal_session_options options = {.k = 2, .keep = "points"};
    const struct shoal_batch batch = column_of((double[]){-1, 1, 90, 110}, 4);
    assert_int_equal(shoal_create(client, "s", &options, NULL), 0);
    assert_int_equal(shoal_add(client, "s", &batch, NULL, NULL), 0);
}

static void a_model_is_named_pinned_and_explained(void **state)
{
    add_two_clusters(*state);
    uint64_t revision = 0;
    struct shoal_centers model;
    assert_int_equal(shoal_pin(*state, "s", &revision), 0);
    assert_int_equal(shoal_centers(*state, "s", NULL, &model), 0);
    size_t far = model.centers[1] == 100;
    const struct shoal_cluster_name name = {model.ids[far], "busy"};
    assert_int_equal(
        shoal_configure(*state, "s", &(struct shoal_session_options){.names = {&name, 1}}, NULL),
        0);

    assert_int_equal(
        shoal_centers(*state, "s", &(struct shoal_centers_options){.examples = 5}, &model), 0);
    assert_true(model.pinned && model.revision == revision && !model.names[!far]);
    assert_string_equal(model.names[far], "busy");
    const struct shoal_examples *examples = &model.examples[far];
    assert_int_equal(examples->n, 2);
    assert_true(examples->points[0] == (examples->rows[0] == 2 ? 90 : 110));

    const struct shoal_batch batch = column_of(&(double){95}, 1);
    const struct shoal_assign_options details = {.top = 2, .explain = true};
    struct shoal_outcome outcome;
    assert_int_equal(shoal_assign(*state, "s", &batch, &details, &outcome), 0);
    assert_true(outcome.top == 2 && outcome.top_labels[0] == name.id &&
                outcome.top_distances[1] == 95);
    assert_true(outcome.shares[0] == 1 && outcome.names.items[0].id == name.id);
    assert_int_equal(shoal_unpin(*state, "s", NULL), 0);
}

static void the_curve_and_the_kept_labels_are_typed(void **state)
{
    add_two_clusters(*state);
    struct shoal_curve curve;
    assert_int_equal(shoal_curve(*state, "s", 0, &curve), 0);
    assert_float_equal(curve.costs.items[0], 10202, 1e-2);
    assert_float_equal(curve.costs.items[1], 202, 1e-3);

    struct shoal_centers model;
    struct shoal_labels page;
    assert_int_equal(
        shoal_centers(*state, "s", &(struct shoal_centers_options){.on = "kept"}, &model), 0);
    int64_t far = model.centers[1] == 100;
    assert_int_equal(shoal_labels(*state, "s", 1, 2, &page), 0);
    assert_true(page.n_labels == 2 && page.next == 3);
    assert_true(page.labels[0] == !far && page.labels[1] == far);
}

static void sessions_are_moved_and_combined(void **state)
{
    add_two_clusters(*state);
    struct shoal_part part;
    struct shoal_import import;
    assert_int_equal(shoal_export(*state, "s", NULL, &part), 0);
    assert_true(part.parts == 1 && part.next.kind == SHOAL_NIL);
    assert_int_equal(shoal_import(*state, "t", part.data, part.size, false, &import), 0);
    assert_true(import.is_complete && import.session.count == 4);
    assert_int_equal(shoal_copy(*state, "s", "t", false, NULL), SHOAL_ECONFLICT);
    assert_int_equal(shoal_copy(*state, "s", "t", true, NULL), 0);

    const struct shoal_batch batch = column_of(&(double){7}, 1);
    const struct shoal_names sources = {(const char *[]){"s"}, 1};
    assert_int_equal(shoal_merge(*state, "t", sources, NULL), 0);
    assert_int_equal(shoal_add(*state, "t", &batch, NULL, NULL), 0);
    assert_int_equal(shoal_merge(*state, "t", sources, NULL), 0);
    assert_int_equal(count_of(*state, "t"), 13);
}

static void cancel_on_silence(void *client, const struct shoal_event *event)
{
    if (strcmp(event->type, "silent") == 0 && strcmp(event->session, "s") == 0)
        shoal_cancel(client);
}

static void a_cancel_ends_one_call(void **state)
{
    add_two_clusters(*state);
    const struct shoal_watch_options options = {.silence_s = 1};
    assert_int_equal(shoal_watch(*state, "*", &options, cancel_on_silence, *state),
                     SHOAL_ECANCELLED);
    assert_int_equal(shoal_ping(*state), 0);

    shoal_cancel(*state);
    assert_int_equal(shoal_drop(*state, "s", NULL), SHOAL_ECANCELLED);
    assert_int_equal(count_of(*state, "s"), 4);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_client, close_client)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(sessions_are_created_listed_and_dropped),
        TEST(points_come_back_as_centers_and_labels),
        TEST(results_come_in_order_across_sessions),
        TEST(a_refused_batch_costs_only_itself),
        TEST(adding_goes_on_after_a_drop),
        TEST(unfit_batches_are_refused_unsent),
        TEST(freeing_calls_back_what_is_in_flight),
        TEST(options_are_set_and_removed),
        TEST(a_model_is_named_pinned_and_explained),
        TEST(the_curve_and_the_kept_labels_are_typed),
        TEST(sessions_are_moved_and_combined),
        TEST(a_cancel_ends_one_call),
    };
    if (argc != 3)
        return 2;
    address = argv[1];
    cmocka_set_test_filter(argv[2]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
