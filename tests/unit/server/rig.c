#include "rig.h"

#include <errno.h>
#include <sqlite3.h>
#include <time.h>

#include "require.h"

#define HANG_SECONDS 60
#define MAX_SESSIONS 1000
#define MAX_MEMORY_BYTES (256U << 20)
#define OUTPUT_BYTES (1U << 20)

static void on_work(void *rig)
{
    sem_post(&((struct rig *)rig)->woken);
}

static void on_output(struct caller *caller)
{
    (void)caller;
}

static sqlite3 *writer;

/* The writer is the first to connect. */
static int on_connect(sqlite3 *db, char **problem, const sqlite3_api_routines *api)
{
    (void)problem, (void)api;
    writer = writer ? writer : db;
    return SQLITE_OK;
}

void rig_start(struct rig *rig)
{
    struct error error;
    writer = NULL;
    sqlite3_auto_extension((void (*)(void))on_connect);
    const struct sessions_options options = {rig->workers, MAX_SESSIONS, MAX_MEMORY_BYTES};
    rig->service = (struct service){.max_backlog = SIZE_MAX};
    if (sessions_start(rig->path, &options, &rig->service.sessions, &error) < 0)
        abort_at(__FILE__, __LINE__, error.text);
    require(sqlite3_exec(writer, rig->pragmas, NULL, NULL, NULL) == SQLITE_OK);
    sessions_set_waker(rig->service.sessions, on_work, rig);
    rig->caller = (struct caller){.service = &rig->service, .wake = on_output};
    /* If the output cannot grow, a transport hangs up, and what became of a call is not known. */
    require(pack_extend(&rig->caller.output, OUTPUT_BYTES));
    rig->caller.output.size = 0;
}

void rig_stop(struct rig *rig)
{
    caller_leave(&rig->caller);
    rig_settle(rig);
    sessions_stop(rig->service.sessions);
    pack_fini(&rig->caller.output);
}

void rig_restart(struct rig *rig, const struct disk_image *image)
{
    rig_stop(rig);
    disk_restore(image);
    rig_start(rig);
}

struct rig *rig_new(unsigned workers)
{
    struct rig *rig = calloc(1, sizeof *rig);
    require(rig);
    rig->path = disk_mount();
    rig->workers = workers;
    sem_init(&rig->woken, 0, 0);
    rig_start(rig);
    return rig;
}

void rig_free(struct rig *rig)
{
    rig_stop(rig);
    disk_unmount();
    sem_destroy(&rig->woken);
    free(rig);
}

void rig_pack(struct rig *rig, const char *method, json_t *params, struct pack *frame)
{
    require(params);
    message_pack_request(frame, ++rig->last_id, method);
    pack_json(frame, params);
    require(!frame->failed);
}

bool rig_feed(struct rig *rig, struct text frame)
{
    struct message message;
    if (!message_parse(frame.data, frame.size, &message))
        return false;
    dispatch(&rig->caller, &message, NULL);
    return true;
}

uint64_t rig_send(struct rig *rig, const char *method, json_t *params)
{
    struct pack frame = {0};
    rig_pack(rig, method, params, &frame);
    require(rig_feed(rig, (struct text){frame.data, frame.size}));
    pack_fini(&frame);
    json_decref(params);
    return rig->last_id;
}

void rig_turn(struct rig *rig)
{
    sessions_flush(rig->service.sessions);
    const struct timespec deadline = {.tv_sec = time(NULL) + HANG_SECONDS};
    while (sem_timedwait(&rig->woken, &deadline) != 0)
        require(errno != ETIMEDOUT);
    sessions_collect(rig->service.sessions);
}

void rig_settle(struct rig *rig)
{
    while (!caller_is_idle(&rig->caller))
        rig_turn(rig);
}

json_t *rig_take_output(struct rig *rig)
{
    struct pack *output = &rig->caller.output;
    require(!output->failed);
    json_t *messages = json_of_msgpack((struct text){output->data, output->size});
    output->size = 0;
    return messages;
}

json_t *outcome_of_reply(const json_t *reply)
{
    json_t *error = json_array_get(json_array_get(reply, 2), 1);
    return error ? json_pack("{sO}", "error", error) : json_incref(json_array_get(reply, 3));
}

json_t *rig_take_outcome(struct rig *rig)
{
    json_t *messages = rig_take_output(rig);
    json_t *outcome = json_null();
    for (size_t i = 0; i < json_array_size(messages); i++) {
        const json_t *message = json_array_get(messages, i);
        if (json_number_value(json_array_get(message, 1)) == (double)rig->last_id) {
            require(json_is_null(outcome));
            outcome = outcome_of_reply(message);
        }
    }
    json_decref(messages);
    return outcome;
}

int outcome_code(const json_t *outcome)
{
    struct text error = json_text(json_object_get(outcome, "error"));
    return error.data ? error_code_parse(error.data, error.size) : 0;
}

json_t *rig_call(struct rig *rig, const char *method, json_t *params)
{
    rig_send(rig, method, params);
    rig_settle(rig);
    return rig_take_outcome(rig);
}

json_t *rig_ask(struct rig *rig, const char *method, json_t *params)
{
    json_t *outcome = rig_call(rig, method, params);
    if (outcome_code(outcome) < 0)
        abort_at(method, 0, json_string_value(json_object_get(outcome, "error")));
    return outcome;
}
