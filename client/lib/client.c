#include "client/lib/client.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>
#include <utlist.h>

#include "client/lib/clock.h"
#include "proto/address.h"

#define DEFAULT_TIMEOUT_MS 60000
#define DEFAULT_WINDOW_BYTES (64U << 20)
#define MAX_WINDOW_BATCHES (LIMIT_RETRY_BATCHES / 2) /* so that the server knows any repeat */
#define ZONE_CHUNK_BYTES (64U << 10)
#define STAMP_BYTES 64

static void endpoint_fini(struct endpoint *endpoint)
{
    free(endpoint->address);
    free(endpoint->token);
    free(endpoint->ca_file);
}

/* False if memory runs out. */
static bool endpoint_init(struct endpoint *endpoint, const struct shoal_settings *given)
{
    bool has_token = given->token && *given->token;
    bool has_ca = given->ca_file && *given->ca_file;
    *endpoint = (struct endpoint){
        .address = strdup(given->address ? given->address : ADDRESS_DEFAULT),
        .token = has_token ? strdup(given->token) : NULL,
        .ca_file = has_ca ? strdup(given->ca_file) : NULL,
    };
    return endpoint->address && has_token == !!endpoint->token && has_ca == !!endpoint->ca_file;
}

int shoal_client_new(const struct shoal_settings *settings, struct shoal_client **out)
{
    const struct shoal_settings given = settings ? *settings : (struct shoal_settings){0};
    struct shoal_client *client = calloc(1, sizeof *client);
    struct endpoint endpoint;
    bool copied = endpoint_init(&endpoint, &given);
    int alarm = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    if (!client || !copied || alarm < 0 || !msgpack_zone_init(&client->zone, ZONE_CHUNK_BYTES)) {
        if (alarm >= 0)
            close(alarm);
        endpoint_fini(&endpoint);
        free(client);
        return SHOAL_ENOMEM;
    }
    client->endpoint = endpoint;
    client->alarm = alarm;
    client->on_progress = given.on_progress;
    client->progress_context = given.progress_context;
    client->timeout_ms = given.timeout_ms ? given.timeout_ms : DEFAULT_TIMEOUT_MS;
    client->window_bytes = given.window_bytes ? given.window_bytes : DEFAULT_WINDOW_BYTES;
    client->window_batches = given.window_batches && given.window_batches < MAX_WINDOW_BATCHES
                                 ? given.window_batches
                                 : MAX_WINDOW_BATCHES;
    *out = client;
    return 0;
}

void shoal_client_free(struct shoal_client *client)
{
    if (!client)
        return;
    const struct error cancelled = {SHOAL_ECANCELLED, "the client was freed before the reply came"};
    while (client->queue)
        client_finish_oldest(client, &cancelled);
    struct request *spare;
    struct request *next;
    LL_FOREACH_SAFE (client->spares, spare, next)
        request_free(spare);
    link_close(&client->link);
    close(client->alarm);
    producers_free(&client->producers);
    msgpack_zone_destroy(&client->zone);
    endpoint_fini(&client->endpoint);
    free(client);
}

const char *shoal_client_error(const struct shoal_client *client)
{
    return client->error.text;
}

void shoal_cancel(struct shoal_client *client)
{
    client->must_cancel = true;
    eventfd_write(client->alarm, 1);
}

void client_restart_timeout(struct shoal_client *client)
{
    client->deadline_ms = clock_now_ms() + client->timeout_ms;
}

int client_out_of_memory(struct shoal_client *client)
{
    return error_set(&client->error, SHOAL_ENOMEM, "out of memory");
}

static size_t buffer_bytes(const struct request *request)
{
    return request->frame.capacity + request->answer.capacity;
}

static void recycle(struct shoal_client *client, struct request *request)
{
    /* A buffer may be twice as large as its contents. */
    if (request->frame.failed || request->answer.failed ||
        (client->spare_bytes + buffer_bytes(request)) / 2 > client->window_bytes) {
        request_free(request);
        return;
    }
    *request = (struct request){.frame = request->frame, .answer = request->answer};
    request->frame.size = 0;
    client->spare_bytes += buffer_bytes(request);
    LL_PREPEND(client->spares, request);
}

struct request *client_begin(struct shoal_client *client, const char *method, size_t n_params)
{
    struct request *request = client->spares;
    if (request) {
        client->spares = request->next;
        client->spare_bytes -= buffer_bytes(request);
    } else {
        request = calloc(1, sizeof *request);
    }
    if (!request) {
        client_out_of_memory(client);
        return NULL;
    }
    request->id = client->next_id++;
    message_pack_request(&request->frame, request->id, method);
    pack_list(&request->frame, n_params);
    return request;
}

static int check_frame(struct shoal_client *client, const struct pack *frame)
{
    if (frame->failed)
        return client_out_of_memory(client);
    if (frame->size > LIMIT_FRAME_BYTES)
        return error_set(&client->error, SHOAL_ETOO_LARGE,
                         "a request of %zu bytes is over the limit of %u; send smaller batches",
                         frame->size, LIMIT_FRAME_BYTES);
    return 0;
}

int client_enqueue(struct shoal_client *client, struct request *request)
{
    /* Reserving the stamp's room now means that stamping never fails. */
    request->unstamped_size = request->frame.size;
    if (request->producer || request->watch)
        pack_extend(&request->frame, STAMP_BYTES);
    int code = check_frame(client, &request->frame);
    if (code) {
        recycle(client, request);
        return code;
    }
    if (request->producer || request->watch)
        request_stamp(request);

    DL_APPEND(client->queue, request);
    if (!client->unwritten)
        client->unwritten = request;
    client->n_queued++;
    client->n_unanswered++;
    client->queued_bytes += request->unstamped_size;
    return 0;
}

static void decode_answer(const struct request *request, msgpack_zone *zone, msgpack_object *result,
                          struct error *error)
{
    const struct message reply = {.body = {request->answer.data, request->answer.size}};
    error->code = 0;
    if (request->code)
        request_error(request, error);
    else if (!message_decode_body(&reply, zone, result))
        error_format(error, SHOAL_ENOMEM, "out of memory for a reply");
}

void client_finish_oldest(struct shoal_client *client, const struct error *failure)
{
    struct request *request = client->queue;
    if (client->unwritten == request)
        client->unwritten = request->next;
    DL_DELETE(client->queue, request);
    client->n_queued--;
    client->is_cancelling &= client->n_queued > 0;
    client->n_unanswered -= !request->answered;
    client->queued_bytes -= request->unstamped_size;

    msgpack_object result;
    struct error *error = &client->error;
    msgpack_zone_clear(&client->zone);
    if (!failure || (request->answered && request->code == 0 && !request->answer.failed))
        decode_answer(request, &client->zone, &result, error);
    else
        *error = *failure;
    request->finish(request, error->code ? NULL : &result, &client->zone, error);
    if (request->callback && error->code && !client->first_failure.code)
        client->first_failure = *error;
    recycle(client, request);
}
