/* A client is a queue of requests, oldest first. Every call joins it, blocking or not. */
#ifndef SHOAL_CLIENT_CLIENT_H
#define SHOAL_CLIENT_CLIENT_H

#include <stdatomic.h>

#include "client/lib/link.h"
#include "client/lib/request.h"

struct shoal_client {
    struct endpoint endpoint;
    uint32_t timeout_ms;
    size_t window_bytes, window_batches;
    shoal_progress_callback *on_progress;
    void *progress_context;

    atomic_bool must_cancel;
    int alarm;          /* an eventfd, by which shoal_cancel ends a wait */
    bool is_cancelling; /* the server has been told */

    struct link link;
    bool was_connected;
    int64_t deadline_ms; /* for the next result */
    int pause_ms;        /* before the next retry */
    struct error cause;  /* of the retries under way */

    struct request *queue;
    struct request *unwritten; /* none before it has bytes to write */
    size_t n_queued, n_unanswered, queued_bytes;
    uint32_t next_id;
    struct request *spares; /* kept for their buffers */
    size_t spare_bytes;

    struct producer *producers;
    msgpack_zone zone; /* holds the latest result */
    struct error error;
    struct error first_failure; /* among sent batches, since the last flush */
};

/* Starts a request, whose `n_params` params must follow. NULL, with the error set, if memory runs
 * out. */
struct request *client_begin(struct shoal_client *client, const char *method, size_t n_params);

/* Takes the request, and queues it unless its frame is unfit. Errors: SHOAL_ENOMEM,
 * SHOAL_ETOO_LARGE. */
int client_enqueue(struct shoal_client *client, struct request *request);

/* Ends the oldest request: with its answer, or with `failure`, if given, unless it succeeded. */
void client_finish_oldest(struct shoal_client *client, const struct error *failure);

void client_restart_timeout(struct shoal_client *client);

int client_out_of_memory(struct shoal_client *client);

#endif
