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
    struct interest interest;
    bool announced, cancelled;
};

static void watch_free(struct caller *caller, struct watch *watch)
{
    LL_DELETE(caller->watches, watch);
    feeds_unwatch(&watch->watcher);
    free(watch);
}

static int check_access(const struct caller *caller, const struct interest *interest,
                        struct error *error)
{
    const struct access access = caller_access(caller);
    struct text pattern = text_of(interest->pattern);
    struct text prefix = interest_prefix(interest);
    enum role role = prefix.size < pattern.size ? access_role_under(&access, prefix)
                                                : access_role_on(&access, pattern);
    return access_require(&access, role, ROLE_READ, pattern, error);
}

/* Returns an error once the watch is to end. Its token may have been revoked since it began. */
static int deliver(struct watch *watch, struct error *error)
{
    struct caller *caller = watch->caller;
    struct pack *output = &caller->output;
    if (check_access(caller, &watch->interest, error) < 0)
        return error->code;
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
    return watch->cancelled ? error_set(error, SHOAL_ECANCELLED, "the watch was cancelled") : 0;
}

static void on_event(struct watcher *watcher)
{
    struct watch *watch = container_of(watcher, struct watch, watcher);
    deliver(watch, &(struct error){0});
    watch->caller->wake(watch->caller);
}

bool watches_deliver(struct caller *caller)
{
    size_t before = caller->output.size;
    struct watch *watch;
    struct watch *next;
    LL_FOREACH_SAFE (caller->watches, watch, next) {
        struct error error;
        if (deliver(watch, &error) < 0) {
            if (watch->is_request)
                message_pack_error(&caller->output, watch->id, &error);
            watch_free(caller, watch);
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
        watch_free(caller, caller->watches);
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
    if (read_interest(call, &interest) < 0 || check_access(caller, &interest, call->error) < 0)
        return call->error->code;
    watch = calloc(1, sizeof *watch);
    if (!watch)
        return error_no_memory(call->error);
    watch->watcher.wake = on_event;
    watch->caller = caller;
    watch->interest = interest;
    watch->id = call->message->id;
    watch->is_request = call->message->kind == MESSAGE_REQUEST;

    uint64_t after;
    bool resumes = value_uint(option_get(&call->options, OPTION_AFTER_EVENT), &after);
    if (feeds_watch(sessions_feeds(caller->service->sessions), &interest, resumes ? &after : NULL,
                    &watch->watcher, call->error) < 0) {
        free(watch);
        return call->error->code;
    }
    LL_PREPEND(caller->watches, watch);
    return CALL_DEFERRED;
}
