/* A connection's messages and Telegraf metrics. Each request gets one reply, and each session that
 * they leave behind can be read back from its stored form. */
#include "net/telegraf.h"
#include "server.h"
#include "target.h"
#include "tests/unit/server/reception.h"

static size_t requests;

static void feed_metric(struct rig *rig, struct text frame, const struct telegraf_rule *rules)
{
    struct pack call = {0};
    if (telegraf_translate(rules, frame, &call, &(struct error){0}) == 0)
        require(rig_feed(rig, (struct text){call.data, call.size}));
    pack_fini(&call);
}

static void feed(struct reception *reception, struct text frame, bool owned)
{
    (void)reception, (void)owned;
    struct rig *rig = target_server();
    struct message message;
    if (message_parse(frame.data, frame.size, &message)) {
        requests += message.kind == MESSAGE_REQUEST;
        rig_feed(rig, frame);
    } else {
        feed_metric(rig, frame, NULL);
        feed_metric(rig, frame, &(struct telegraf_rule){NULL, "p*", "{name}-{machine}"});
    }
}

static size_t count_replies(struct rig *rig)
{
    size_t replies = 0;
    json_t *messages = rig_take_output(rig);
    for (size_t i = 0; i < json_array_size(messages); i++)
        replies += json_array_size(json_array_get(messages, i)) == 4;
    json_decref(messages);
    return replies;
}

static void check_readable(struct rig *rig, json_t *name)
{
    const char *copy = "a name that no input is likely to find";
    json_decref(rig_ask(rig, "copy", json_pack("[Os]", name, copy)));
    json_decref(rig_ask(rig, "drop", json_pack("[s]", copy)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rig *rig = target_server();
    requests = 0;
    receive(&(struct reception){SIZE_MAX, SIZE_MAX, .on_frame = feed},
            (struct text){(const char *)data, size});
    rig_settle(rig);
    size_t replies = count_replies(rig);
    require(replies == requests || (rig->caller.watches && replies < requests));
    caller_leave(&rig->caller);
    target_clear(rig, check_readable);
    return 0;
}
