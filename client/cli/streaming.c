#include "client/cli/streaming.h"

#include <inttypes.h>

#include "client/cli/feed.h"
#include "client/cli/memory.h"
#include "client/cli/private_daemon.h"
#include "client/cli/server.h"

/* A batch's text is kept until its labels come, so fewer of those batches are in flight. */
#define LABELLED_WINDOW_BATCHES 16

static volatile sig_atomic_t interruption;

static void remember_signal(int number)
{
    interruption = number;
}

/* The first Ctrl-C ends the input, and lets what was read be stored. A second ends the program. */
static void catch_interruptions(void)
{
    const struct sigaction action = {.sa_handler = remember_signal,
                                     .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static char parse_separator(const char *text)
{
    if (!text)
        return 0;
    if (strcmp(text, "tab") == 0 || strcmp(text, "\\t") == 0)
        return '\t';
    if (strcmp(text, "space") == 0)
        return ' ';
    if (strlen(text) != 1 || strchr("0123456789eE+-.\"\r\n", *text))
        fail_usage("--separator takes one character, such as ';', or tab or space; not \"%s\"",
                   text);
    return *text;
}

static char parse_decimal(const char *text)
{
    if (text && strcmp(text, ".") != 0 && strcmp(text, ",") != 0)
        fail_usage("--decimal takes . or , and not \"%s\"", text);
    return text ? *text : 0;
}

static struct input_options file_options(const struct arguments *arguments)
{
    const struct shoal_value *values = arguments->values;
    return (struct input_options){
        .path = arguments->operands[arguments->n_operands - 1],
        .columns = names_view(&arguments->lists[OPTION_COLUMNS]),
        .excluded = names_view(&arguments->lists[OPTION_EXCLUDE]),
        .weights = values[OPTION_WEIGHTS].text,
        .separator = parse_separator(values[OPTION_SEPARATOR].text),
        .decimal = parse_decimal(values[OPTION_DECIMAL].text),
        .has_header_line = option_is_in(arguments->given, OPTION_HEADER),
        .header_line = values[OPTION_HEADER].uint,
        .encoding = values[OPTION_ENCODING].text,
        .missing = names_view(&arguments->lists[OPTION_MISSING]),
        .fields = names_view(&arguments->lists[OPTION_FIELDS]),
        .dims =
            values[OPTION_DIMS].uint ? values[OPTION_DIMS].uint : arguments->lists[OPTION_FIELDS].n,
    };
}

/* Opens the input for the session's shape, if it has one. Returns whether the session exists. */
static bool open_input(struct feed *feed, struct input_options *options)
{
    struct shoal_description session;
    int code = shoal_describe(feed->client, feed->session, &session);
    if (code && (code != SHOAL_ENO_SESSION || !feed->is_add))
        server_fail(feed->client, code, feed->session);
    if (code == 0 && session.dims) {
        options->dims = session.dims;
        options->fields = session.fields;
    }
    feed->input = input_open(options);
    options->fields = (struct shoal_names){0}; /* which lasted only until the client's next call */
    return code == 0;
}

/* Creates the session with the options given, or checks that it has them. */
static void create_session(const struct feed *feed, const struct arguments *arguments)
{
    struct shoal_entry entries[N_OPTIONS];
    struct shoal_value options = arguments_for_server(arguments, entries);
    if (options.size)
        server_call(feed->client, "create", &feed->session, 1, options);
}

static int finish(struct feed *feed)
{
    if (!interruption)
        input_check_whole(feed->input);
    bool is_in_vain = feed->totals.rejected == feed->totals.rows;
    if (is_in_vain && !interruption)
        note("no row was accepted");
    totals_fini(&feed->totals);
    input_close(feed->input);
    shoal_client_free(feed->client);
    flush_output();
    if (interruption)
        raise(interruption);
    return is_in_vain ? EXIT_FAILURE : EXIT_SUCCESS;
}

static void tell_added(const struct feed *feed, bool existed)
{
    const struct totals *totals = &feed->totals;
    uint64_t accepted = totals->rows - totals->rejected;
    /* The server took the name, so it is printable. */
    FILE *file = feed->annotator ? stderr : stdout;
    fprintf(file, "added %" PRIu64 " row%s to %s", accepted, plural(accepted), feed->session);
    if (totals->rejected)
        fprintf(file, ", skipped %" PRIu64, totals->rejected);
    if (existed) {
        fprintf(file, "; it now holds %" PRIu64 "\n", totals->count);
        return;
    }
    const struct selection *selection = &feed->input->selection;
    fprintf(file, "; it is new, with %zu dimension%s", selection->dims, plural(selection->dims));
    for (size_t i = 0; i < selection->fields.n; i++)
        fprintf(file, "%s%s", i ? ", " : ": ", selection->fields.items[i]);
    fputc('\n', file);
}

static int stream_to_session(const struct arguments *arguments, bool is_add)
{
    bool is_json = option_is_in(arguments->given, OPTION_JSON);
    bool wants_labels = !is_add || option_is_in(arguments->given, OPTION_ASSIGN);
    struct input_options options = file_options(arguments);
    options.keeps_text = wants_labels && !is_json;
    struct feed feed = {
        .client = server_connect(arguments, NULL, wants_labels ? LABELLED_WINDOW_BATCHES : 0),
        .session = arguments->operands[0],
        .is_add = is_add,
        .add = {.assign = wants_labels},
        .assign = {.k = arguments->values[OPTION_K].uint},
    };
    bool existed = open_input(&feed, &options);
    if (is_add)
        create_session(&feed, arguments);

    struct annotator annotator;
    annotator_init(&annotator, feed.input);
    feed.annotator = options.keeps_text ? &annotator : NULL;
    catch_interruptions();
    feed_run(&feed, &interruption);
    annotator_fini(&annotator);

    if (is_json)
        combined_print(&feed.combined, &feed.totals, is_add);
    else if (is_add && feed.totals.rows)
        tell_added(&feed, existed);
    return finish(&feed);
}

int run_add(const struct arguments *arguments)
{
    return stream_to_session(arguments, true);
}

int run_assign(const struct arguments *arguments)
{
    return stream_to_session(arguments, false);
}

int run_cluster(const struct arguments *arguments)
{
    struct input_options options = file_options(arguments);
    struct feed feed = {.session = "cluster", .input = input_open(&options), .is_add = true};
    feed.client = server_connect(arguments, private_daemon_start(), 0);
    create_session(&feed, arguments);
    feed_run(&feed, &interruption);
    input_check_whole(feed.input);
    if (feed.totals.rejected < feed.totals.rows) {
        struct shoal_value reply =
            server_call(feed.client, "centers", &feed.session, 1, (struct shoal_value){0});
        server_show(arguments, &reply, view_centers);
    }
    return finish(&feed);
}
