#include "client/cli/calls.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "client/cli/dominance.h"
#include "client/cli/interrupt.h"
#include "client/cli/server.h"
#include "client/cli/settings.h"

#define LABELS_A_PAGE 100000

static struct shoal_client *connect_cancellably(const struct arguments *arguments)
{
    struct shoal_client *client = server_connect(arguments, (struct shoal_settings){0});
    interrupt_catch(client);
    return client;
}

static int call_and_show(const struct arguments *arguments, const struct server_options *options,
                         view *show)
{
    struct shoal_client *client = connect_cancellably(arguments);
    struct shoal_value reply = server_call(client, arguments->command, arguments->operands,
                                           arguments->n_operands, options);
    server_show(arguments, &reply, show);
    server_disconnect(client);
    return EXIT_SUCCESS;
}

int run_plainly(const struct command *command, const struct arguments *arguments)
{
    struct server_options options;
    arguments_for_server(arguments, command->options, &options);
    if (command->reports_progress)
        server_options_add(&options, "progress", TRUE_VALUE);
    return call_and_show(arguments, &options, command->show);
}

int run_create(const struct arguments *arguments)
{
    struct settings settings;
    settings_init(&settings, arguments, NULL);
    int status = call_and_show(arguments, &settings.options, view_session);
    settings_fini(&settings);
    return status;
}

void show_centers(struct shoal_client *client, const char *session,
                  const struct arguments *arguments, struct server_options *options)
{
    server_options_add(options, "progress", TRUE_VALUE);
    struct shoal_value reply = server_call(client, "centers", &session, 1, options);
    server_show(arguments, &reply, view_centers);
}

int run_centers(const struct arguments *arguments)
{
    struct shoal_client *client = connect_cancellably(arguments);
    struct server_options options;
    arguments_for_server(arguments, WITH_SOLVE | WITH(EXAMPLES), &options);
    show_centers(client, arguments->operands[0], arguments, &options);
    if (!arguments_have(arguments, WITH(JSON)))
        dominance_tell(client, arguments->operands[0], "create the session with");
    server_disconnect(client);
    return EXIT_SUCCESS;
}

static void print_labels(const struct shoal_labels *page, bool is_first, bool is_json)
{
    if (is_first && is_json)
        printf("{\"revision\": %" PRIu64 ", \"start\": %" PRIu64 ", \"labels\": [", page->revision,
               page->start);
    else if (is_first)
        puts("row,label");
    for (size_t i = 0; i < page->n_labels; i++) {
        if (is_json)
            printf("%s%" PRId64, is_first && i == 0 ? "" : ", ", page->labels[i]);
        else
            printf("%" PRIu64 ",%" PRId64 "\n", page->start + i, page->labels[i]);
    }
    flush_output();
}

int run_labels(const struct arguments *arguments)
{
    const char *session = arguments->operands[0];
    bool is_json = arguments_have(arguments, WITH(JSON));
    uint64_t left =
        arguments_have(arguments, WITH(LIMIT)) ? arguments->values[OPTION_LIMIT].uint : UINT64_MAX;
    struct shoal_client *client = connect_cancellably(arguments);
    struct shoal_labels page = {.next = arguments->values[OPTION_START].uint};
    for (bool is_first = true; is_first || (page.next && left); is_first = false) {
        uint64_t revision = page.revision;
        int code = shoal_labels(client, session, page.next, MIN(left, LABELS_A_PAGE), &page);
        if (code == SHOAL_EINVALID)
            fail("%s; see `shoal labels --help`", shoal_client_error(client));
        if (code)
            server_fail(client, code, session);
        if (!is_first && page.revision != revision)
            fail("the kept points were solved again meanwhile, so these labels are void; run it "
                 "again");
        print_labels(&page, is_first, is_json);
        left -= MIN(left, page.n_labels);
    }
    if (is_json && page.next)
        printf("], \"next\": %" PRIu64 "}\n", page.next);
    else if (is_json)
        puts("], \"next\": null}");
    server_disconnect(client);
    return EXIT_SUCCESS;
}

int run_merge(const struct arguments *arguments)
{
    struct shoal_client *client = connect_cancellably(arguments);
    const struct shoal_names sources = {arguments->operands + 1, arguments->n_operands - 1};
    struct shoal_description merged;
    int code = shoal_merge(client, arguments->operands[0], sources, &merged);
    if (code)
        server_fail(client, code, NULL);
    server_show(arguments, &merged.reply, view_holdings);
    server_disconnect(client);
    return EXIT_SUCCESS;
}

static void view_role(const struct shoal_value *reply)
{
    view_plain(shoal_value_get(reply, "role"));
}

/* The token is no operand, since other users can see a command line. */
int run_auth(const struct arguments *arguments)
{
    const char *token = getenv("SHOAL_TOKEN");
    struct shoal_client *client = server_connect(arguments, (struct shoal_settings){0});
    struct shoal_value reply;
    const struct shoal_value param = text_value(token ? token : "");
    int code = shoal_call(client, "auth", &param, 1, &reply);
    if (code)
        server_fail(client, code, NULL);
    server_show(arguments, &reply, view_role);
    server_disconnect(client);
    return EXIT_SUCCESS;
}

int run_cancel(const struct arguments *arguments)
{
    (void)arguments;
    fail_usage("only the connection that made a call can cancel it: press Ctrl-C where that "
               "`shoal` runs, or send it SIGTERM");
}
