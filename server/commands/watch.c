/* A watcher reads from its feed at its own pace, so a slow one holds up nobody and holds little. */
#include "commands/watch.h"

#include <stdlib.h>
#include <utlist.h>

#include "base/failure.h"
#include "commands/command.h"

#define DEFAULT_SCORE 4
#define MAX_UNREAD_BYTES (128U << 10)

struct watch {
    struct watcher watcher;
    struct watch *next;
    struct caller *caller;
    uint64_t id;
    bool is_request;
    bool announced, cancelled;
};

static void watch_free(struct watch *watch)
{
    LL_DELETE(watch->caller->watches, watch);
    feeds_unwatch(&watch->watcher);
    free(watch);
}

static void deliver(struct watch *watch)
{
    struct caller *caller = watch->caller;
    struct pack *output = &caller->output;
    if (!watch->announced) {
        watch->announced = true;
        message_pack_notification(output, "watching");
        pack_list(output, 2);
        pack_uint(output, watch->id);
        pack_uint(output, watch->watcher.seen);
    }
    while (watcher_has_event(&watch->watcher) && output->size + caller->unsent < MAX_UNREAD_BYTES) {
        message_pack_notification(output, "event");
        pack_list(output, 1);
        watcher_pack_event(&watch->watcher, output);
    }
}

static void on_event(struct watcher *watcher)
{
    struct watch *watch = container_of(watcher, struct watch, watcher);
    deliver(watch);
    watch->caller->wake(watch->caller);
}

bool watches_deliver(struct caller *caller)
{
    size_t before = caller->output.size;
    struct watch *watch;
    struct watch *next;
    LL_FOREACH_SAFE (caller->watches, watch, next) {
        deliver(watch);
        if (watch->cancelled) {
            const struct error error = {SHOAL_ECANCELLED, "the watch was cancelled"};
            message_pack_error(&caller->output, watch->id, &error);
            watch_free(watch);
        }
    }
    return caller->output.size > before;
}

bool watches_cancel(struct caller *caller, uint64_t id)
{
    for (struct watch *watch = caller->watches; watch; watch = watch->next)
        if (watch->is_request && watch->id == id && !watch->cancelled)
            return watch->cancelled = true;
    return false;
}

void watches_end(struct caller *caller)
{
    while (caller->watches)
        watch_free(caller->watches);
}

static int read_interest(const struct call *call, struct interest *out)
{
    struct text pattern = {0};
    value_text(&call->params[0], &pattern);
    if (!name_is_valid(pattern))
        return error_set(call->error, SHOAL_EINVALID,
                         "watch takes a session's name, or a prefix that ends in *");
    *out = (struct interest){
        .score = option_number(&call->options, OPTION_SCORE, DEFAULT_SCORE),
        .silence = option_number(&call->options, OPTION_SILENCE, 0),
    };
    memcpy(out->pattern, pattern.data, pattern.size);
    return 0;
}

int command_watch(struct call *call)
{
    struct caller *caller = call->caller;
    struct interest interest;
    size_t running;
    struct watch *watch;
    LL_COUNT(caller->watches, watch, running);
    if (running >= LIMIT_FEEDS)
        return error_set(call->error, SHOAL_ETOO_LARGE,
                         "a connection has at most %d watches; watch a prefix", LIMIT_FEEDS);
    if (read_interest(call, &interest) < 0)
        return call->error->code;
    watch = calloc(1, sizeof *watch);
    if (!watch)
        return error_no_memory(call->error);
    watch->watcher.wake = on_event;
    watch->caller = caller;
    watch->id = call->message->id;
    watch->is_request = call->message->kind == MESSAGE_REQUEST;

    uint64_t after;
    bool resumes = value_uint(option_get(&call->options, OPTION_AFTER_EVENT), &after);
    if (feeds_watch(sessions_feeds(caller->sessions), &interest, resumes ? &after : NULL,
                    &watch->watcher, call->error) < 0) {
        free(watch);
        return call->error->code;
    }
    LL_PREPEND(caller->watches, watch);
    return CALL_DEFERRED;
}
