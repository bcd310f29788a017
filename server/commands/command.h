/* The commands. Every transport goes through this one table, and the dispatcher checks what a row
 * declares, so that handlers never repeat it. */
#ifndef SHOAL_COMMANDS_COMMAND_H
#define SHOAL_COMMANDS_COMMAND_H

#include "commands/access.h"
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

    const struct message *message;
    const struct access *access;
    enum role role;              /* on the session, if the command has one */
    struct solution *solution;   /* see CALL_BULKY */
    struct caller *caller;       /* on the loop only */
    struct request *request;     /* on a worker only */
    struct session *session;     /* on a worker only */
    const struct gather *gather; /* on a worker only: the sessions that it reads from */
    struct view view;            /* of the session, borrowed */
};

/* The handler will see to the reply itself, later. */
#define CALL_DEFERRED 2
/* On a worker: the handler has found its model, and retained it in call->solution. The rest is
 * long, so it is to run again on another thread, with only the view and that. */
#define CALL_BULKY 3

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
    COMMAND_GATHERS = 16,    /* one param names a session to read from, or lists several */
    COMMAND_OPEN = 32, /* it needs no token; any other needs the role read, or write if it writes */
    COMMAND_ADMIN = 64, /* it needs the role admin */
};

#define COMMAND_MAX_PARAMS 2

struct command {
    const char *name;
    const char *summary;
    const char *params[COMMAND_MAX_PARAMS]; /* a map of options may follow them */
    uint64_t options;
    uint64_t admin_options; /* those of them that need the role admin, as they can destroy data */
    enum command_place place;
    enum request_kind kind;
    unsigned flags;
    unsigned source_param; /* with COMMAND_GATHERS; the other names the session that it runs on */
    /* Writes one value to call->result and returns 0; or returns an error code, or REQUEST_WAIT. */
    int (*run)(struct call *call);
};

/* The table's rows in turn; NULL after the last. */
const struct command *command_at(size_t index);
size_t command_index(const struct command *command);
/* Errors: SHOAL_EUNKNOWN_METHOD. */
int command_find(struct text name, const struct command **out, struct error *error);

enum role command_role(const struct command *command);

/* Decodes and checks the params of `message` into `call`, and runs the command. */
int command_run(const struct command *command, const struct message *message, struct call *call);
/* Says what the command takes. Errors: SHOAL_EINVALID, always. */
int command_usage(const struct command *command, struct error *error);

/* Errors: SHOAL_EINVALID, unless it is a valid name for a session. */
int check_session_name(struct text name, struct error *error);
/* Errors: SHOAL_ESTORAGE if it is damaged, SHOAL_ENO_SESSION; but as `flags` allow. */
int check_session(const struct session *session, unsigned flags, struct error *error);

/* The producer, seq and arrival of a call. Errors: SHOAL_EINVALID. */
int call_stamp(const struct call *call, struct stamp *out);

/* server.c */
int command_ping(struct call *call);
int command_auth(struct call *call);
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
int command_assign(struct call *call);
int command_curve(struct call *call);
int command_pin(struct call *call);
int command_unpin(struct call *call);
/* centers.c */
int command_centers(struct call *call);
int command_summary(struct call *call);
/* labels.c */
int command_labels(struct call *call);
/* move.c */
int command_export(struct call *call);
int command_import(struct call *call);
int command_copy(struct call *call);
int command_merge(struct call *call);
/* watch.c */
int command_watch(struct call *call);

#endif
