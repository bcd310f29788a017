/* Why nothing counts twice:
 *
 * - A batch whose reply was lost goes again unchanged, so the server knows it by its stamp.
 * - An error consumes no number, so the server refuses the batches behind it with `conflict`.
 *   After `busy` or `storage` they all go again unchanged.
 * - Any other `conflict` is mended by a new producer name, but only for a batch whose every
 *   attempt is known to have been refused. */
#include "client/lib/exchange.h"

#include <sys/param.h>
#include <utlist.h>

#include "client/lib/clock.h"
#include "client/lib/notices.h"

#define FIRST_PAUSE_MS 10
#define LONGEST_PAUSE_MS 1000

static void back_off(struct shoal_client *client)
{
    link_wait(&(struct link){0}, false, client->alarm,
              MIN(clock_now_ms() + client->pause_ms, client->deadline_ms));
    client->pause_ms = 2 * client->pause_ms + FIRST_PAUSE_MS;
    if (client->pause_ms > LONGEST_PAUSE_MS)
        client->pause_ms = LONGEST_PAUSE_MS;
}

static int write_requests(struct shoal_client *client)
{
    for (struct request *request; (request = client->unwritten);
         client->unwritten = request->next) {
        if (request->answered)
            continue;
        const struct text rest = {request->frame.data + request->written,
                                  request->frame.size - request->written};
        size_t size;
        int code = link_write(&client->link, rest, &size, &client->cause);
        request->written += size;
        if (code || size < rest.size)
            return code;
    }
    return 0;
}

static int not_shoal(struct shoal_client *client)
{
    return error_set(&client->cause, SHOAL_EPROTOCOL,
                     "%s does not answer as shoald does; check the address",
                     client->endpoint.address);
}

static int accept_reply(struct shoal_client *client, const struct message *reply)
{
    struct request *request;
    LL_SEARCH_SCALAR(client->queue, request, id, reply->id);
    if (!request || request->answered || request->written < request->frame.size)
        return not_shoal(client);
    client->n_unanswered--;
    if (!request_answer(request, reply))
        return error_set(&client->cause, SHOAL_ENOMEM, "out of memory for a reply");
    return 0;
}

static int read_replies(struct shoal_client *client)
{
    int code = link_read(&client->link, &client->cause);
    while (code == 0) {
        struct text frame;
        struct message message;
        enum frame_status status = link_take(&client->link, &frame);
        if (status == FRAME_PARTIAL)
            break;
        if (status != FRAME_COMPLETE || !message_parse(frame.data, frame.size, &message))
            return not_shoal(client);
        if (message.kind == MESSAGE_REPLY)
            code = accept_reply(client, &message);
        else if (message.kind == MESSAGE_NOTIFICATION &&
                 (code = link_read_refusal(&message, &client->cause)) == 0)
            code = notice_take(client, &message);
    }
    return code;
}

/* Readies what was unanswered for the next connection, if it is safe to repeat. */
static int lose_connection(struct shoal_client *client)
{
    link_close(&client->link);
    client->unwritten = client->queue;
    struct request *request;
    DL_FOREACH (client->queue, request) {
        if (request->answered)
            continue;
        request->in_doubt |= request->written == request->frame.size;
        request->written = 0;
        if (request->watch)
            notice_watch_lost(client, request);
        if (request->in_doubt && !request->repeatable)
            return error_set(&client->cause, SHOAL_ECONNECTION,
                             "%s, and the call may or may not have taken effect",
                             client->cause.text);
    }
    return 0;
}

static int make_connection(struct shoal_client *client)
{
    back_off(client);
    int code = link_open(&client->link, &client->endpoint, client->deadline_ms, &client->cause);
    if (code)
        return client->was_connected && code == SHOAL_ECONNECTION ? 0 : code;
    client->was_connected = true;
    client->cause.code = 0;
    return 0;
}

/* One round of I/O, reading while it writes so that neither side waits for the other. */
static int transfer(struct shoal_client *client)
{
    if (!client->link.is_open)
        return make_connection(client);
    link_wait(&client->link, client->unwritten != NULL, client->alarm, client->deadline_ms);
    /* Reading first notices a connection that died while idle, before a request is put in doubt. */
    int code = read_replies(client);
    if (code == 0)
        code = write_requests(client);
    return code == SHOAL_ECONNECTION ? lose_connection(client) : code;
}

static bool is_transient(const struct request *request)
{
    return request->code == SHOAL_EBUSY || request->code == SHOAL_ESTORAGE;
}

static bool needs_new_producer(const struct request *request)
{
    return request->code == SHOAL_ECONFLICT && request->seq > 1 &&
           (!request->in_doubt || request->producer->has_gap);
}

/* Sends the whole queue again, once all of it is answered, but for the adds that succeeded. */
static void retry(struct shoal_client *client)
{
    struct producer *renewed = NULL;
    if (needs_new_producer(client->queue)) {
        renewed = client->queue->producer;
        producer_renew(renewed);
    } else {
        request_error(client->queue, &client->cause);
        back_off(client);
        if (clock_left_ms(client->deadline_ms) == 0)
            return;
    }
    struct request *request;
    DL_FOREACH (client->queue, request) {
        if (request->producer && request->code == 0)
            continue;
        if (renewed && request->producer == renewed)
            request_stamp(request);
        request->answered = false;
        request->written = 0;
        client->n_unanswered++;
    }
    client->unwritten = client->queue;
}

/* Hands a refused batch's number out again, if no later one is taken. */
static void release_number(const struct request *refused)
{
    struct producer *producer = refused->producer;
    /* A lost attempt may have counted, unless the batch itself is at fault. */
    if (refused->in_doubt && refused->code != SHOAL_EINVALID)
        return;
    if (!refused->in_doubt && producer->last_seq == refused->seq)
        producer->last_seq--;
    else
        producer->has_gap = true;
}

/* Ends the oldest request if its answer is final. */
static bool deliver(struct shoal_client *client)
{
    const struct request *oldest = client->queue;
    if (!oldest || !oldest->answered || is_transient(oldest) || needs_new_producer(oldest))
        return false;
    if (oldest->producer && oldest->code)
        release_number(oldest);
    client_finish_oldest(client, NULL);
    client->pause_ms = 0;
    client->cause.code = 0;
    return true;
}

static int time_out(struct shoal_client *client)
{
    struct error *cause = &client->cause;
    double seconds = client->timeout_ms / 1000.0;
    if (cause->code)
        return error_set(cause, SHOAL_ETIMEOUT, "gave up after %g s: %s", seconds, cause->text);
    return error_set(cause, SHOAL_ETIMEOUT, "no answer from %s in %g s", client->endpoint.address,
                     seconds);
}

static int abandon(struct shoal_client *client)
{
    return error_set(&client->cause, SHOAL_ECANCELLED,
                     "stopped before an answer came, so the call may or may not have taken effect");
}

/* The replies still come, and say what took effect. If the server cannot be told, hanging up will
 * stop its work. */
static int cancel(struct shoal_client *client)
{
    client->must_cancel = false;
    client->is_cancelling = true;
    client_restart_timeout(client);
    if (!client->link.is_open || client->unwritten)
        return abandon(client);
    struct pack notices = {0};
    const struct request *request;
    DL_FOREACH (client->queue, request) {
        message_pack_notification(&notices, "cancel");
        pack_list(&notices, 1);
        pack_uint(&notices, request->id);
    }
    size_t written = 0;
    link_write(&client->link, (struct text){notices.data, notices.size}, &written, &client->cause);
    bool is_told = !notices.failed && written == notices.size;
    pack_fini(&notices);
    return is_told ? 0 : abandon(client);
}

static void give_up(struct shoal_client *client)
{
    link_close(&client->link);
    while (client->queue)
        client_finish_oldest(client, &client->cause);
    client->pause_ms = 0;
    client->cause.code = 0;
}

static bool is_empty(const struct shoal_client *client)
{
    return client->n_queued == 0;
}

static bool has_room(const struct shoal_client *client)
{
    return is_empty(client) ||
           (!client->unwritten && !client->is_cancelling && !client->queue->answered &&
            client->n_queued < client->window_batches &&
            client->queued_bytes < client->window_bytes);
}

static void run_until(struct shoal_client *client, bool (*done)(const struct shoal_client *))
{
    client_restart_timeout(client);
    while (!done(client)) {
        int code = 0;
        if (deliver(client))
            client_restart_timeout(client);
        else if (client->must_cancel)
            code = cancel(client);
        else if (client->is_cancelling && (client->n_unanswered == 0 || !client->link.is_open))
            code = abandon(client);
        else if (clock_left_ms(client->deadline_ms) == 0)
            code = time_out(client);
        else if (client->n_unanswered == 0)
            retry(client);
        else
            code = transfer(client);
        if (code)
            give_up(client);
    }
}

int exchange_send(struct shoal_client *client, struct request *request)
{
    int code = client_enqueue(client, request);
    if (code == 0)
        run_until(client, has_room);
    return code;
}

int exchange_call(struct shoal_client *client, struct request *request)
{
    run_until(client, is_empty);
    int code = client_enqueue(client, request);
    if (code)
        return code;
    run_until(client, is_empty);
    return client->error.code;
}

int shoal_flush(struct shoal_client *client)
{
    run_until(client, is_empty);
    int code = client->first_failure.code;
    if (code)
        client->error = client->first_failure;
    client->first_failure.code = 0;
    return code;
}
