#include "client/cli/streaming.h"

#include <inttypes.h>

#include "client/cli/calls.h"
#include "client/cli/dominance.h"
#include "client/cli/feed.h"
#include "client/cli/interrupt.h"
#include "client/cli/private_daemon.h"
#include "client/cli/server.h"

#define TOP_NUMBERS_A_BATCH (1U << 17)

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
        .by = values[OPTION_BY].text,
        .time_columns = names_view(&arguments->lists[OPTION_TIME_COLUMN]),
        .time_zone = values[OPTION_TIME_ZONE].text,
        .date_order = values[OPTION_DATE_ORDER].text,
        .time_unit = values[OPTION_TIME_UNIT].text,
        .max_batch_rows =
            values[OPTION_TOP].uint ? TOP_NUMBERS_A_BATCH / values[OPTION_TOP].uint : 0,
        .separator = parse_separator(values[OPTION_SEPARATOR].text),
        .decimal = parse_decimal(values[OPTION_DECIMAL].text),
        .has_header_line = arguments_have(arguments, WITH(HEADER)),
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
    struct shoal_description session = {0};
    int code = options->by ? shoal_ping(feed->client)
                           : shoal_describe(feed->client, feed->session, &session);
    if (code && (code != SHOAL_ENO_SESSION || !feed->is_add))
        server_fail(feed->client, code, feed->session);
    bool exists = code == 0 && !options->by;
    if (exists && session.dims) {
        options->dims = session.dims;
        options->fields = session.fields;
    }
    feed->input = input_open(options);
    options->fields = (struct shoal_names){0}; /* which lasted only until the client's next call */
    return exists;
}

static int finish(struct feed *feed)
{
    if (!interrupt_came())
        input_check_whole(feed->input);
    bool is_in_vain = feed->totals.rejected == feed->totals.rows;
    if (is_in_vain && !interrupt_came())
        note("no row was accepted");
    feed_fini(feed);
    input_close(feed->input);
    server_disconnect(feed->client);
    return is_in_vain ? EXIT_FAILURE : EXIT_SUCCESS;
}

static void print_sessions(FILE *file, const struct feed *feed)
{
    const struct names *sessions = &feed->sessions;
    if (sessions->n == 1) {
        fputs(sessions->items[0], file);
        return;
    }
    fprintf(file, "%zu sessions", sessions->n);
    if (sessions->n)
        fprintf(file, " (%s%s%s)", sessions->items[0], sessions->n > 2 ? " ... " : ", ",
                sessions->items[sessions->n - 1]);
}

static void tell_added(const struct feed *feed, bool existed)
{
    const struct totals *totals = &feed->totals;
    uint64_t accepted = totals->rows - totals->rejected;
    /* The server took the name, so it is printable. */
    FILE *file = feed->annotator ? stderr : stdout;
    fprintf(file, "added %" PRIu64 " row%s to ", accepted, plural(accepted));
    print_sessions(file, feed);
    if (totals->rejected)
        fprintf(file, ", skipped %" PRIu64, totals->rejected);
    if (existed) {
        fprintf(file, "; it now holds %" PRIu64 "\n", totals->count);
        return;
    }
    const struct selection *selection = &feed->input->selection;
    fprintf(file, "; %swith %zu dimension%s", feed->input->tags.groups ? "" : "it is new, ",
            selection->dims, plural(selection->dims));
    for (size_t i = 0; i < selection->fields.n; i++)
        fprintf(file, "%s%s", i ? ", " : ": ", selection->fields.items[i]);
    fputc('\n', file);
}

static void choose_labels(struct feed *feed, const struct arguments *arguments)
{
    const struct shoal_value *values = arguments->values;
    const struct selection *selection = &feed->input->selection;
    uint64_t top = values[OPTION_TOP].uint;
    bool explain = arguments_have(arguments, WITH(EXPLAIN));
    feed->details =
        (struct details){top, explain ? selection->dims : 0, names_view(&selection->fields)};
    feed->add = (struct shoal_add_options){
        .assign = arguments_have(arguments, WITH(ASSIGN)), .top = top, .explain = explain};
    feed->assign = (struct shoal_assign_options){
        .k = values[OPTION_K].kind == SHOAL_TEXT ? SHOAL_K_AUTO : values[OPTION_K].uint,
        .objective = values[OPTION_OBJECTIVE].text,
        .on = values[OPTION_ON].text,
        .refine = values[OPTION_REFINE].text,
        .max_age_s = values[OPTION_MAX_AGE].real,
        .top = top,
        .explain = explain,
    };
}

static void advise(const struct feed *feed, const struct arguments *arguments, const char *remedy)
{
    if (arguments_have(arguments, WITH(HALF_LIFE)) &&
        !arguments_have(arguments, WITH(TIME_COLUMN)) && feed->input->source.file_size)
        note("the rows fade from their arrival; for their own times, give --time-column");
    if (!arguments_have(arguments, WITH(SCALE)) && feed->sessions.n && !interrupt_came())
        dominance_tell(feed->client, feed->sessions.items[0], remedy);
}

static int stream_to_session(const struct arguments *arguments, bool is_add)
{
    if (arguments->values[OPTION_TOP].uint > LIMIT_K)
        fail_usage("--top takes at most %d", LIMIT_K);
    if (strstr(arguments->operands[0], "{}") && !arguments_have(arguments, WITH(BY)))
        fail_usage("the {} in a session's name needs --by COLUMN, whose values take its place");
    bool is_json = arguments_have(arguments, WITH(JSON));
    struct input_options options = file_options(arguments);
    options.keeps_text = (!is_add || arguments_have(arguments, WITH(ASSIGN))) && !is_json;
    struct settings settings = {0};
    struct feed feed = {
        .client = server_connect(arguments, (struct shoal_settings){0}),
        .session = arguments->operands[0],
        .settings = &settings.options,
        .is_add = is_add,
    };
    bool existed = open_input(&feed, &options);
    choose_labels(&feed, arguments);
    if (is_add)
        settings_init(&settings, arguments, &feed.input->selection);

    struct annotator annotator;
    annotator_init(&annotator, feed.input);
    feed.annotator = options.keeps_text ? &annotator : NULL;
    interrupt_catch(is_add ? NULL : feed.client); /* what was read is stored */
    feed_run(&feed);
    annotator_fini(&annotator);
    settings_fini(&settings);

    if (is_json)
        combined_print(&feed.combined, &feed.totals, is_add, options.by ? feed.sessions.n : 0);
    else if (is_add && feed.totals.rows)
        tell_added(&feed, existed);
    if (is_add && !existed)
        advise(&feed, arguments, "drop the session and add the rows with");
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
    struct settings settings;
    struct feed feed = {
        .session = "cluster",
        .settings = &settings.options,
        .input = input_open(&options),
        .is_add = true,
    };
    settings_init(&settings, arguments, &feed.input->selection);
    if (arguments_have(arguments, WITH(ON)) && !arguments_have(arguments, WITH(KEEP)))
        server_options_add(&settings.options, "keep", text_value("points"));
    feed.client =
        server_connect(arguments, (struct shoal_settings){.address = private_daemon_start()});
    feed_run(&feed);
    settings_fini(&settings);
    input_check_whole(feed.input);
    if (feed.totals.rejected < feed.totals.rows) {
        struct server_options query;
        arguments_for_server(arguments, WITH(ON) | WITH(REFINE) | WITH(EXAMPLES), &query);
        show_centers(feed.client, feed.session, arguments, &query);
        advise(&feed, arguments, "give");
    }
    return finish(&feed);
}
