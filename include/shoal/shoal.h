/* libshoal: a blocking client for shoald.
 *
 * A client is used by one thread at a time. An int result is 0 or a negative enum shoal_code, and
 * shoal_client_error says more. Arguments are borrowed until the call returns. Whatever a result
 * points to belongs to the client and lasts until its next call. In a struct of settings or
 * options, zero means the default, as does NULL for the whole struct. A callback may use its client
 * only for shoal_client_error and shoal_cancel. */
#ifndef SHOAL_SHOAL_H
#define SHOAL_SHOAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shoal/error.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clients */

struct shoal_client;

/* `fraction` of a long solve is done. Each report also restarts the timeout. */
typedef void shoal_progress_callback(void *context, double fraction);

struct shoal_settings {
    const char *address; /* HOST:PORT, or tls://HOST:PORT; default 127.0.0.1:7465 */
    const char *token;   /* if the server needs one */
    const char *ca_file; /* in PEM, to verify the server by; default: the system's authorities */
    uint32_t timeout_ms; /* the longest wait for one result, retries included; default 60 s */
    size_t window_bytes; /* in flight at once; default 64 MiB */
    uint32_t window_batches; /* likewise; default, and at most, 512 */
    shoal_progress_callback *on_progress;
    void *progress_context;
};

/* The first call connects, and fails at once if it cannot. From then on, a lost connection is
 * made again until the timeout. Errors: SHOAL_ENOMEM. */
SHOAL_API int shoal_client_new(const struct shoal_settings *settings, struct shoal_client **out);

/* Accepts NULL. Batches still in flight are called back with SHOAL_ECANCELLED; they may or may
 * not have counted. */
SHOAL_API void shoal_client_free(struct shoal_client *client);

/* What went wrong in the last call that failed, or in the batch being called back. */
SHOAL_API const char *shoal_client_error(const struct shoal_client *client);

/* Stops the calls in flight, or else the next one. Each ends with SHOAL_ECANCELLED, unless it had
 * taken effect. This alone may be called from another thread, or from a signal handler. */
SHOAL_API void shoal_cancel(struct shoal_client *client);

/* Any command, untyped */

enum shoal_kind {
    SHOAL_NIL,
    SHOAL_BOOL,
    SHOAL_UINT,
    SHOAL_INT, /* in a result, only if negative */
    SHOAL_REAL,
    SHOAL_TEXT, /* in a result, followed by a NUL */
    SHOAL_BYTES,
    SHOAL_LIST,
    SHOAL_MAP,
};

struct shoal_value {
    enum shoal_kind kind;
    size_t size; /* bytes, items or entries */
    union {
        bool boolean;
        uint64_t uint;
        int64_t integer;
        double real;
        const char *text; /* or bytes */
        const struct shoal_value *items;
        const struct shoal_entry *entries;
    };
};

struct shoal_entry {
    const char *key; /* a cluster's id is written in decimal */
    struct shoal_value value;
};

/* The value under `key`; a nil value if there is none, or if `map` is no map. */
SHOAL_API const struct shoal_value *shoal_value_get(const struct shoal_value *map, const char *key);

/* A number of any kind; NaN for anything else. */
SHOAL_API double shoal_value_number(const struct shoal_value *value);

/* If the connection is lost, a method that is not safe to repeat, such as `drop` or `add`, fails
 * with SHOAL_ECONNECTION, and may or may not have taken effect. */
SHOAL_API int shoal_call(struct shoal_client *client, const char *method,
                         const struct shoal_value *params, size_t n_params,
                         struct shoal_value *result);

/* The server */

struct shoal_info {
    const char *version;
    const char *kernel; /* the instruction set in use */
    uint64_t threads;
    uint64_t sessions;
    struct shoal_value limits; /* a map */
};

SHOAL_API int shoal_ping(struct shoal_client *client);
SHOAL_API int shoal_info(struct shoal_client *client, struct shoal_info *out);

/* Sessions */

struct shoal_names {
    const char *const *items;
    size_t n;
};

#define SHOAL_K_AUTO UINT64_MAX

struct shoal_numbers {
    const double *items;
    size_t n;
};

struct shoal_range {
    const char *field; /* NULL in all: one range for all fields, or one for each in order */
    double min, max;   /* an infinity leaves that end open */
};

struct shoal_ranges {
    const struct shoal_range *items;
    size_t n;
};

struct shoal_cluster_name {
    int64_t id;
    const char *name; /* to `configure`, NULL removes it */
};

struct shoal_cluster_names {
    const struct shoal_cluster_name *items;
    size_t n;
};

struct shoal_points {
    const double *points; /* n_points rows of dims */
    size_t n_points, dims;
};

/* docs/commands.md explains each. */
struct shoal_session_options {
    uint64_t dims;
    struct shoal_names fields;
    uint64_t k; /* or SHOAL_K_AUTO */
    const char *method, *objective, *keep;
    uint64_t capacity;
    uint64_t seed;
    const char *scale;             /* "none" or "standard" */
    struct shoal_numbers divisors; /* in its place: one for each dimension */
    struct shoal_ranges ranges;
    double half_life_s, expire_s;
    uint64_t pin_after;
    struct shoal_cluster_names names;

    double facility_cost;
    struct shoal_points sites;
    struct shoal_numbers site_costs;

    const char *constants;
    double beta, gamma;

    struct shoal_names removed; /* for `configure`: options to remove, such as "half_life" */
};

struct shoal_description {
    const char *name;
    uint64_t dims; /* 0 until known */
    struct shoal_names fields;
    struct shoal_value options; /* a map */
    uint64_t count;
    double weight;
    uint64_t rejected;
    struct shoal_value rejected_by_field, rejected_by_reason; /* maps of counts */
    struct shoal_names ignored_fields;
    uint64_t facilities;
    uint64_t capacity;
    bool full;
    uint64_t bytes;
    uint64_t rows;       /* sent, accepted or not */
    const double *scale; /* a divisor for each dimension; NULL if there are none */
    bool warming_up;
    uint64_t warm_up_left;
    bool pinned;
    double last_arrival;      /* Unix seconds; 0 if nothing has come */
    double worst_score;       /* 0 if no row was scored of late */
    struct shoal_value reply; /* all of this, as the protocol has it */
};

struct shoal_list_options {
    const char *prefix;
    const char *after;
    uint64_t limit;
    const char *sort; /* "name", "last_arrival" or "worst_score" */
    bool reverse;
};

struct shoal_listing {
    const struct shoal_description *sessions;
    size_t n_sessions;
    const char *next; /* the `after` of the next page; NULL at the end */
};

/* In these two, `out` may be NULL. */
SHOAL_API int shoal_create(struct shoal_client *client, const char *session,
                           const struct shoal_session_options *options,
                           struct shoal_description *out);
SHOAL_API int shoal_configure(struct shoal_client *client, const char *session,
                              const struct shoal_session_options *options,
                              struct shoal_description *out);

SHOAL_API int shoal_describe(struct shoal_client *client, const char *session,
                             struct shoal_description *out);
SHOAL_API int shoal_list(struct shoal_client *client, const struct shoal_list_options *options,
                         struct shoal_listing *out);
/* `existed` may be NULL. */
SHOAL_API int shoal_drop(struct shoal_client *client, const char *session, bool *existed);

/* Models */

struct shoal_centers_options {
    uint64_t k; /* or SHOAL_K_AUTO */
    double max_age_s;
    const char *objective;
    const char *on;     /* "kept" solves on the kept points */
    const char *refine; /* "ball" */
    uint64_t examples;  /* real points to give for each cluster */
};

struct shoal_examples {
    size_t n;
    const double *points; /* n rows of dims, the most typical first */
    const int64_t *rows;
};

struct shoal_centers {
    uint64_t revision;
    uint64_t count;
    size_t k, dims;
    struct shoal_names fields;
    const int64_t *ids;
    const double *centers; /* k rows of dims */
    const double *weights, *radii;
    double cost;
    double opening_cost; /* of a facility session */
    bool pinned;
    const double *scale;                   /* NULL, or a divisor for each dimension */
    const char *const *names;              /* NULL, or for each center a name or NULL */
    const struct shoal_examples *examples; /* NULL, or for each center */
};

struct shoal_curve {
    struct shoal_numbers costs; /* at k = 1, 2 and so on */
    uint64_t k;                 /* the automatic choice */
};

struct shoal_labels {
    uint64_t revision;
    uint64_t start;
    const int64_t *labels;
    size_t n_labels;
    uint64_t next; /* the `start` of the next page; 0 at the end */
};

struct shoal_summary {
    size_t n_points, dims;
    const double *points; /* n_points rows of dims */
    const double *weights;
};

SHOAL_API int shoal_centers(struct shoal_client *client, const char *session,
                            const struct shoal_centers_options *options, struct shoal_centers *out);
SHOAL_API int shoal_summary(struct shoal_client *client, const char *session,
                            struct shoal_summary *out);
SHOAL_API int shoal_curve(struct shoal_client *client, const char *session, double max_age_s,
                          struct shoal_curve *out);
/* A page of the kept rows' labels, under the last solve on them. A `limit` of 0 is the default. */
SHOAL_API int shoal_labels(struct shoal_client *client, const char *session, uint64_t start,
                           uint64_t limit, struct shoal_labels *out);
/* `revision` may be NULL. */
SHOAL_API int shoal_pin(struct shoal_client *client, const char *session, uint64_t *revision);
SHOAL_API int shoal_unpin(struct shoal_client *client, const char *session, uint64_t *revision);

/* Points */

enum shoal_type {
    SHOAL_F64,
    SHOAL_F32,
};

struct shoal_batch {
    enum shoal_type type;
    const void *points; /* n_points rows of dims, in under 64 MiB */
    size_t n_points, dims;
    struct shoal_names fields; /* optional: the columns' names, matched to the session's */
    const double *weights;     /* optional, for `add`: one a point */
    const double *times;       /* likewise, in Unix seconds */
};

struct shoal_add_options {
    bool assign;  /* also label the points, as `assign` would have just before */
    double time;  /* of all points, unless the batch has `times` */
    uint64_t top; /* these two as for `assign` */
    bool explain;
};

struct shoal_assign_options {
    uint64_t k; /* these five as for `centers` */
    const char *objective, *on, *refine;
    double max_age_s;
    uint64_t top; /* also give this many nearest centers */
    bool explain; /* also give each field's share of the squared distance */
};

struct shoal_row_error {
    uint64_t row; /* in its batch, from 0 */
    const char *reason;
};

/* What became of a batch. */
struct shoal_outcome {
    uint64_t rejected;
    const struct shoal_row_error *errors; /* the first 100 */
    size_t n_errors;

    /* From `add`. */
    uint64_t accepted; /* rows of this batch that count, even if it took a retry */
    uint64_t count;
    uint64_t first_row;
    bool duplicate; /* the server had it from an attempt whose reply was lost */
    bool full;      /* a facility session can open no more */
    uint64_t dims;  /* these two if the batch created the session, or with `explain` */
    struct shoal_names fields;

    /* From `assign`, or `add` with it; else NULL. A rejected row has -1, NaN and NaN. */
    uint64_t revision;
    const int64_t *labels;
    const double *distances, *scores;
    struct shoal_cluster_names names;
    size_t top; /* the width of the next two */
    const int64_t *top_labels;
    const double *top_distances;
    const double *shares; /* rows of dims */
};

/* A batch counts once, however often it has to be sent. After SHOAL_ETIMEOUT, SHOAL_ECONNECTION or
 * SHOAL_EPROTOCOL it may or may not have counted. `out` may be NULL. */
SHOAL_API int shoal_add(struct shoal_client *client, const char *session,
                        const struct shoal_batch *batch, const struct shoal_add_options *options,
                        struct shoal_outcome *out);
SHOAL_API int shoal_assign(struct shoal_client *client, const char *session,
                           const struct shoal_batch *batch,
                           const struct shoal_assign_options *options, struct shoal_outcome *out);

/* Pipelining */

/* `outcome` is NULL unless `code` is 0, and lasts until the callback returns. */
typedef void shoal_callback(void *context, int code, const struct shoal_outcome *outcome);

/* These return once the batch is copied and written, and the window has room for another. If they
 * return 0, `callback`, unless NULL, is called exactly once, in the order of sending, from within
 * this or a later call on the client. A batch that fails does not stop those behind it.
 * Errors: SHOAL_EINVALID, SHOAL_ETOO_LARGE, SHOAL_ENOMEM. */
SHOAL_API int shoal_send_add(struct shoal_client *client, const char *session,
                             const struct shoal_batch *batch,
                             const struct shoal_add_options *options, shoal_callback *callback,
                             void *context);
SHOAL_API int shoal_send_assign(struct shoal_client *client, const char *session,
                                const struct shoal_batch *batch,
                                const struct shoal_assign_options *options,
                                shoal_callback *callback, void *context);

/* Waits for every batch in flight. Returns the first failure of a sent batch since the last
 * flush. */
SHOAL_API int shoal_flush(struct shoal_client *client);

/* Moving and combining. In these, `out` may be NULL but for shoal_export. */

struct shoal_part {
    const void *data;
    size_t size;
    uint64_t part, parts;
    struct shoal_value next; /* the `after` of the next part; nil at the end */
};

struct shoal_import {
    uint64_t part, parts;
    bool is_complete; /* the last part is in, and `session` is set */
    struct shoal_description session;
};

/* `after` is NULL for the first part, and may point into `out`. */
SHOAL_API int shoal_export(struct shoal_client *client, const char *session,
                           const struct shoal_value *after, struct shoal_part *out);
/* Takes the parts of an export in order, one a call. Nothing changes before the last. */
SHOAL_API int shoal_import(struct shoal_client *client, const char *session, const void *data,
                           size_t size, bool replace, struct shoal_import *out);
SHOAL_API int shoal_copy(struct shoal_client *client, const char *session, const char *new_name,
                         bool replace, struct shoal_description *out);
/* Counts once, however often it has to be sent. */
SHOAL_API int shoal_merge(struct shoal_client *client, const char *session,
                          struct shoal_names sources, struct shoal_description *out);

/* Events */

struct shoal_watch_options {
    double score;     /* a row that scores more is an anomaly */
    double silence_s; /* without a batch, that make a session silent */
    uint64_t after;   /* the id of the last event seen */
};

struct shoal_event {
    /* The server's, such as "anomaly"; or "watching" whenever the watch has started, and
     * "disconnected" when it has to start again. Those two have only an id. */
    const char *type;
    const char *session; /* NULL if it is about none */
    uint64_t id;
    double at;                  /* Unix seconds */
    struct shoal_value details; /* the whole event, as a map */
};

/* `event` lasts until the callback returns. */
typedef void shoal_event_callback(void *context, const struct shoal_event *event);

/* Calls back for each event of a session, or of a prefix that ends in '*', until shoal_cancel. A
 * lost connection is made again within the timeout, and the events resume where they stopped. */
SHOAL_API int shoal_watch(struct shoal_client *client, const char *pattern,
                          const struct shoal_watch_options *options, shoal_event_callback *callback,
                          void *context);

#ifdef __cplusplus
}
#endif

#endif
