#include "client/lib/notices.h"

#include "client/lib/reader.h"

static void tell(const struct shoal_client *client, const struct watch *watch,
                 const struct shoal_event *event)
{
    if (!client->must_cancel && !client->is_cancelling)
        watch->callback(watch->context, event);
}

static void take_progress(struct shoal_client *client, struct reader fraction)
{
    client_restart_timeout(client);
    if (client->on_progress)
        client->on_progress(client->progress_context, read_double(fraction, NULL));
}

static void take_start(struct shoal_client *client, struct watch *watch, struct reader id)
{
    /* Events that were missed come next, so a watch that resumes keeps its place. */
    if (!watch->has_after)
        watch->after = read_uint(id, NULL);
    watch->has_after = watch->is_live = true;
    client->pause_ms = 0;
    if (!client->is_cancelling)
        client->deadline_ms = INT64_MAX;
    tell(client, watch, &(struct shoal_event){.type = "watching", .id = watch->after});
}

static void take_event(const struct shoal_client *client, struct watch *watch, struct reader reader)
{
    const struct shoal_event event = {
        .type = read_text(reader, "type"),
        .session = read_text(reader, "session"),
        .id = read_uint(reader, "id"),
        .at = read_double(reader, "at"),
        .details = read_value(reader, NULL),
    };
    if (!reader_expect(reader, "type", event.type != NULL) || reader.error->code)
        return;
    watch->after = event.id;
    tell(client, watch, &event);
}

int notice_take(struct shoal_client *client, const struct message *message)
{
    msgpack_object body;
    msgpack_zone_clear(&client->zone);
    if (!message_decode_body(message, &client->zone, &body))
        return error_set(&client->cause, SHOAL_ENOMEM, "out of memory for a notification");
    client->cause.code = 0;
    const struct reader reader = {&body, &client->zone, &client->cause};
    msgpack_object_array params = read_list(reader, NULL);
    struct watch *watch = client->queue->watch; /* which is alone in the queue */
    if (text_is(message->method, "progress") && params.size >= 2)
        take_progress(client, reader_at(reader, &params.ptr[1]));
    else if (watch && text_is(message->method, "watching") && params.size >= 2)
        take_start(client, watch, reader_at(reader, &params.ptr[1]));
    else if (watch && text_is(message->method, "event") && params.size >= 1)
        take_event(client, watch, reader_at(reader, &params.ptr[0]));
    return client->cause.code;
}

void notice_watch_lost(struct shoal_client *client, struct request *request)
{
    struct watch *watch = request->watch;
    request_stamp(request);
    if (!watch->is_live)
        return;
    watch->is_live = false;
    client_restart_timeout(client);
    tell(client, watch, &(struct shoal_event){.type = "disconnected", .id = watch->after});
}
