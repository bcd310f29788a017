#include "client/cli/watch.h"

#include "client/cli/interrupt.h"
#include "client/cli/notation.h"
#include "client/cli/server.h"

struct watcher {
    const struct arguments *arguments;
    struct shoal_client *client;
    uint64_t n_shown;
};

static void take_event(void *context, const struct shoal_event *event)
{
    struct watcher *watcher = context;
    const struct arguments *arguments = watcher->arguments;
    if (strcmp(event->type, "watching") == 0) {
        note("watching %s; Ctrl-C stops", arguments->operands[0]);
    } else if (strcmp(event->type, "disconnected") == 0) {
        note("lost the daemon; trying to reach it again");
    } else {
        server_show(arguments, &event->details, view_event);
        flush_output();
        if (++watcher->n_shown == arguments->values[OPTION_LIMIT].uint)
            shoal_cancel(watcher->client);
    }
}

static uint64_t parse_after(const char *text)
{
    static const struct option_row as_id = {.name = "after", .type = TAKES_COUNT};
    return text ? notation_parse(&as_id, text, NULL, NULL).uint : 0;
}

static double over_zero(const struct arguments *arguments, enum option_id id)
{
    if (option_is_in(arguments->given, id) && arguments->values[id].real == 0)
        fail_usage("--%s must be over 0", option_table[id].name);
    return arguments->values[id].real;
}

int run_watch(const struct arguments *arguments)
{
    const struct shoal_watch_options options = {
        .score = over_zero(arguments, OPTION_SCORE),
        .silence_s = over_zero(arguments, OPTION_SILENCE),
        .after = parse_after(arguments->values[OPTION_AFTER].text),
    };
    struct watcher watcher = {
        .arguments = arguments,
        .client = server_connect(arguments, (struct shoal_settings){.timeout_ms = UINT32_MAX}),
    };
    interrupt_catch(watcher.client);
    int code = shoal_watch(watcher.client, arguments->operands[0], &options, take_event, &watcher);
    bool has_enough =
        watcher.n_shown > 0 && watcher.n_shown == arguments->values[OPTION_LIMIT].uint;
    if (!has_enough && !interrupt_came())
        server_fail(watcher.client, code, NULL);
    server_disconnect(watcher.client);
    return EXIT_SUCCESS;
}
