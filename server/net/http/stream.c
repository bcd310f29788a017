#include "net/http/stream.h"

#include <inttypes.h>
#include <sys/param.h>

#include "net/http/exchange.h"
#include "net/http/json.h"
#include "net/http/print.h"
#include "proto/frame.h"

bool stream_take_message(struct text *rest, struct message *out)
{
    struct frame_scanner scanner = {0};
    const struct frame_limits none = {SIZE_MAX, SIZE_MAX};
    if (rest->size == 0 || frame_scan(&scanner, none, rest->data, rest->size) != FRAME_COMPLETE ||
        !message_parse(rest->data, scanner.size, out))
        return false;
    *rest = (struct text){rest->data + scanner.size, rest->size - scanner.size};
    return true;
}

/* An id without data tells a browser where to resume, should no event come before it has to. */
static void print_notification(const struct message *message, struct pack *out)
{
    struct decoded params;
    if (!decoded_init(&params, message->body)) {
        out->failed = true;
        return;
    }
    const msgpack_object *first = params.root.via.array.ptr;
    bool is_event = text_is(message->method, "event");
    uint64_t id = 0;
    value_uint(is_event ? value_get(first, "id") : first + 1, &id);
    print_format(out, "id: %" PRIu64 "\n", id);
    if (is_event) {
        print_string(out, "data: ");
        json_write(first, out);
        print_string(out, "\n");
    }
    print_string(out, "\n");
    decoded_fini(&params);
}

/* Only once the last text has gone, so that a slow reader's events wait in their feed. */
static void refill(struct exchange *exchange)
{
    struct pack *text = &exchange->answer.body;
    struct pack *output = &exchange->caller.output;
    text->size = exchange->sent = 0;
    caller_resume(&exchange->caller);
    struct text rest = pack_contents(output);
    for (struct message message; !output->failed && stream_take_message(&rest, &message);)
        if (message.kind == MESSAGE_NOTIFICATION)
            print_notification(&message, text);
    output->size = 0;

    uint64_t now_ms = uv_now(exchange->site->loop);
    if (text->size == 0 && now_ms >= exchange->heartbeat_ms)
        print_string(text, ": waiting\n\n");
    if (text->size > 0)
        exchange->heartbeat_ms = now_ms + 500ULL * exchange->site->config->http_timeout;
}

ssize_t stream_read(void *context, uint64_t position, char *buffer, size_t size)
{
    (void)position;
    struct exchange *exchange = context;
    const struct pack *text = &exchange->answer.body;
    if (exchange->sent == text->size)
        refill(exchange);
    if (text->failed || exchange->caller.output.failed)
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (text->size == 0 && !exchange->caller.watches)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (text->size == 0) {
        exchange_suspend(exchange);
        return 0;
    }
    size = MIN(size, text->size - exchange->sent);
    memcpy(buffer, text->data + exchange->sent, size);
    exchange->sent += size;
    return (ssize_t)size;
}
