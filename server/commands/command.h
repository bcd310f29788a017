/* The commands. Every transport goes through this one table, and the dispatcher checks what a row
 * declares, so that handlers never repeat it. */
#ifndef SHOAL_COMMANDS_COMMAND_H
#define SHOAL_COMMANDS_COMMAND_H

#include "proto/message.h"
#include "sessions/session.h"
#include "sessions/sessions.h"

/* What a handler works with. */
struct call {
    const msgpack_object *params; /* as many as the command declares */
    struct options options;
    bool wants_progress;
    struct pack *result;
    struct error *error;

    struct caller *caller;   /* on the loop only */
    struct request *request; /* on a worker only */
    struct session *session; /* on a worker only */
    struct view view;        /* of the session, borrowed */
};

enum command_place {
    ON_LOOP,
    ON_STORE,   /* on any worker, for its connection to the database */
    ON_SESSION, /* on the worker of the session that the first param names */
};

enum command_flag {
    COMMAND_CREATES = 1,     /* the session need not exist */
    COMMAND_REPLACES = 2,    /* nor be readable */
    COMMAND_TRIES_LOOP = 4,  /* a small call runs on the loop first, with only a view */
    COMMAND_LARGE_REPLY = 8, /* however small the call */
};

#define COMMAND_MAX_PARAMS 2

struct command {
    const char *name;
    const char *params[COMMAND_MAX_PARAMS]; /* a map of options may follow them */
    uint64_t options;
    enum command_place place;
    enum request_kind kind;
    unsigned flags;
    /* Writes one value to call->result and returns 0; or returns an error code, or REQUEST_WAIT. */
    int (*run)(struct call *call);
};

/* Errors: SHOAL_EUNKNOWN_METHOD. */
int command_find(struct text name, const struct command **out, struct error *error);

/* Decodes and checks the params of `message` into `call`, and runs the command. */
int command_run(const struct command *command, const struct message *message, struct call *call);
/* Says what the command takes. Errors: SHOAL_EINVALID, always. */
int command_usage(const struct command *command, struct error *error);

/* server.c */
int command_ping(struct call *call);
int command_info(struct call *call);
int command_cancel(struct call *call);
/* manage.c */
int command_create(struct call *call);
int command_configure(struct call *call);
int command_describe(struct call *call);
int command_list(struct call *call);
int command_drop(struct call *call);
/* add.c */
int command_add(struct call *call);
/* query.c */
int command_centers(struct call *call);
int command_assign(struct call *call);
int command_summary(struct call *call);

#endif
