/* The server without sockets: its real threads, a database on a simulated disk, and one caller.
 * The thread that uses it plays the loop. If the server hangs, the program aborts. */
#ifndef SHOAL_TESTS_RIG_H
#define SHOAL_TESTS_RIG_H

#include <semaphore.h>

#include "commands/dispatch.h"
#include "disk.h"
#include "json.h"

struct rig {
    char *path; /* of the database */
    unsigned workers;
    const char *pragmas; /* for the writer, from the next start; may be NULL */
    struct service service;
    struct caller caller;
    sem_t woken;
    uint64_t last_id;
};

/* It is running, on a new simulated disk. There can be one at a time. */
struct rig *rig_new(unsigned workers);
void rig_free(struct rig *rig);

void rig_start(struct rig *rig);
void rig_stop(struct rig *rig);
/* Stops, and starts again on a disk that holds the image. */
void rig_restart(struct rig *rig, const struct disk_image *image);

/* Appends a request with a new id to `frame`. */
void rig_pack(struct rig *rig, const char *method, json_t *params, struct pack *frame);
/* Dispatches a complete frame. False if it is no message. */
bool rig_feed(struct rig *rig, struct text frame);
/* Packs and feeds a request, and releases `params`. Returns its id. */
uint64_t rig_send(struct rig *rig, const char *method, json_t *params);

/* Waits until a thread has something for the loop, and runs that. A call must be under way. */
void rig_turn(struct rig *rig);
/* Turns until no call is under way. */
void rig_settle(struct rig *rig);

/* Takes the list of the messages that have come out. */
json_t *rig_take_output(struct rig *rig);
/* Takes them, and returns the outcome of the latest request: its result, or {"error": text}; null
 * if it has no reply yet. */
json_t *rig_take_outcome(struct rig *rig);
json_t *outcome_of_reply(const json_t *reply);
/* 0, or the code of its error. */
int outcome_code(const json_t *outcome);

/* Sends, settles, and takes the outcome. */
json_t *rig_call(struct rig *rig, const char *method, json_t *params);
/* The same for a call that must succeed. */
json_t *rig_ask(struct rig *rig, const char *method, json_t *params);

#endif
