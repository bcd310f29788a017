#include "net/http/metrics.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "engine/kernels/kernels.h"
#include "net/http/print.h"
#include "proto/decimal.h"

#define MAX_FIELDS_SHOWN 16 /* for one session */

/* Prometheus tells a counter by its name too. */
static void print_family(struct pack *out, const char *name, const char *help)
{
    const char *suffix = strrchr(name, '_');
    print_format(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
                 strcmp(suffix, "_total") == 0 ? "counter"
                 : strstr(name, "_duration_")  ? "histogram"
                                               : "gauge");
}

/* Ends a line. */
static void print_value(struct pack *out, double value)
{
    char digits[DECIMAL_PRINT_BYTES];
    print_format(out, " %.*s\n", (int)decimal_print(value, digits), digits);
}

/* Names hold no control characters, so two escapes are all there is to it. */
static void print_label(struct pack *out, const char *opening, struct text value)
{
    print_format(out, "%s=\"", opening);
    for (const char *at = value.data; at < value.data + value.size; at++) {
        if (*at == '"' || *at == '\\')
            print_string(out, "\\");
        pack_raw(out, at, 1);
    }
    print_string(out, "\"");
}

static void print_single(struct pack *out, const char *name, const char *help, double value)
{
    print_family(out, name, help);
    print_string(out, name);
    print_value(out, value);
}

static void print_labelled(struct pack *out, const char *name, const char *label, const char *word,
                           uint64_t value)
{
    print_format(out, "%s{%s=\"%s\"} %" PRIu64 "\n", name, label, word, value);
}

/* `labels` is empty, or ends in a comma. */
static void print_histogram(struct pack *out, const char *name, const char *labels,
                            const struct histogram *histogram)
{
    uint64_t count = 0;
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++)
        print_format(out, "%s_bucket{%sle=\"%g\"} %" PRIu64 "\n", name, labels, histogram_bounds[i],
                     count += histogram->counts[i]);
    count += histogram->counts[HISTOGRAM_BOUNDS];
    print_format(out, "%s_bucket{%sle=\"+Inf\"} %" PRIu64 "\n", name, labels, count);
    char alone[64] = "";
    if (*labels)
        snprintf(alone, sizeof alone, "{%.*s}", (int)strlen(labels) - 1, labels);
    print_format(out, "%s_sum%s %.9f\n", name, alone, 1e-9 * (double)histogram->nanoseconds);
    print_format(out, "%s_count%s %" PRIu64 "\n", name, alone, count);
}

static void print_points(const struct meters *meters, struct pack *out)
{
    print_single(out, "shoal_points_accepted_total", "Rows accepted by add.",
                 (double)meters->accepted);
    const char *name = "shoal_points_rejected_total";
    print_family(out, name, "Rows rejected by add.");
    for (enum fault_reason reason = 1; reason < FAULT_REASONS; reason++)
        print_labelled(out, name, "reason", fault_reason_name(reason), meters->rejected[reason]);
}

static void print_calls(const struct meters *meters, struct pack *out)
{
    const char *name = "shoal_call_duration_seconds";
    print_family(out, name, "From a call's dispatch to its reply, on either port.");
    for (size_t i = 0; command_at(i); i++) {
        char labels[48];
        snprintf(labels, sizeof labels, "command=\"%s\",", command_at(i)->name);
        print_histogram(out, name, labels, &meters->calls[i]);
    }
    name = "shoal_call_errors_total";
    print_family(out, name, "Calls that ended in an error, on either port.");
    for (int i = 1; i < METERS_CODES; i++)
        print_labelled(out, name, "code", shoal_code_name(-i), meters->errors[i]);
}

static void print_store(const struct meters *meters, const struct sessions_stats *stats,
                        struct pack *out)
{
    const char *name = "shoal_commit_duration_seconds";
    print_family(out, name, "Time to write and sync one transaction.");
    print_histogram(out, name, "", &meters->commits);
    print_single(out, "shoal_commit_failures_total", "Transactions that could not be stored.",
                 (double)meters->failed_commits);
    print_single(out, "shoal_store_written_bytes_total", "Database pages written.",
                 (double)stats->store.bytes);
    print_single(out, "shoal_sessions", "Sessions in the database.", (double)stats->store.sessions);
    print_single(out, "shoal_sessions_loaded", "Sessions in memory.", (double)stats->loaded);
    print_single(out, "shoal_sessions_loaded_bytes", "Their memory.", (double)stats->loaded_bytes);
    print_single(out, "shoal_disk_failing", "1 while writes are refused.", stats->disk_failing);
    print_single(out, "shoal_requests_queued", "Work that waits for a worker, a solve or a commit.",
                 (double)stats->in_flight);
}

static void print_ports(const struct site *site, struct pack *out)
{
    print_single(out, "shoal_requests_queued_bytes", "Memory set aside for calls under way.",
                 (double)site->service->backlog);
    const char *name = "shoal_connections";
    print_family(out, name, "Open connections.");
    print_labelled(out, name, "protocol", "msgpack", site->peers->n);
    print_labelled(out, name, "protocol", "http", site->n_clients);
    name = "shoal_http_responses_total";
    print_family(out, name, "HTTP responses.");
    for (int digit = 2; digit <= 5; digit++)
        print_labelled(out, name, "status", (char[]){(char)('0' + digit), 'x', 'x', '\0'},
                       site->responses[digit]);
}

static void print_process(struct pack *out)
{
    size_t resident = 0;
    uv_resident_set_memory(&resident);
    print_single(out, "process_resident_memory_bytes", "Resident memory.", (double)resident);
    print_single(out, "process_cpu_seconds_total", "User and system time.",
                 clock_read(CLOCK_PROCESS_CPUTIME_ID));
    print_family(out, "shoal_build_info", "The version, and the instruction set in use.");
    print_format(out, "shoal_build_info{version=\"" SHOAL_VERSION "\",kernel=\"%s\"} 1\n",
                 kernels_name());
}

void metrics_print_server(const struct site *site, struct pack *out)
{
    const struct meters *meters = sessions_meters(site->service->sessions);
    const struct sessions_stats stats = sessions_stats(site->service->sessions);
    print_points(meters, out);
    print_calls(meters, out);
    print_store(meters, &stats, out);
    print_ports(site, out);
    print_process(out);
}

static const struct session_family {
    const char *name;
    const char *key; /* in a description: a number, or a map by field */
    const char *help;
} session_families[] = {
    {"shoal_session_accepted_total", "count", "Rows accepted by a session."},
    {"shoal_session_rejected_total", "rejected", "Rows rejected by a session."},
    {"shoal_session_field_rejected_total", "rejected_by_field", "Rows rejected for one field."},
    {"shoal_session_facilities", "facilities", "Facilities in a session's summary."},
    {"shoal_session_memory_bytes", "bytes", "What a session takes while it is in memory."},
    {"shoal_session_worst_score", "worst_score", "The highest score of recent rows."},
    {"shoal_session_last_arrival_timestamp_seconds", "last_arrival", "When a batch last came."},
};

/* Nothing, if the value is no number. `field` may be NULL. */
static void print_session_line(const char *name, const msgpack_object *description,
                               const msgpack_object *field, const msgpack_object *value,
                               struct pack *out)
{
    double number;
    struct text text;
    if (!value_number(value, &number) || !isfinite(number) ||
        !value_text(value_get(description, "name"), &text))
        return;
    print_string(out, name);
    print_label(out, "{session", text);
    if (value_text(field, &text))
        print_label(out, ",field", text);
    print_string(out, "}");
    print_value(out, number);
}

static void print_session_family(const struct session_family *family, msgpack_object_array sessions,
                                 struct pack *out)
{
    print_family(out, family->name, family->help);
    for (uint32_t i = 0; i < sessions.size; i++) {
        const msgpack_object *description = &sessions.ptr[i];
        const msgpack_object *value = value_get(description, family->key);
        msgpack_object_map fields = {0};
        if (!value_map(value, &fields))
            print_session_line(family->name, description, NULL, value, out);
        for (uint32_t j = 0; j < fields.size && j < MAX_FIELDS_SHOWN; j++)
            print_session_line(family->name, description, &fields.ptr[j].key, &fields.ptr[j].val,
                               out);
    }
}

void metrics_print_sessions(const struct message *reply, struct pack *out)
{
    struct decoded page;
    if (!decoded_init(&page, reply->body)) {
        out->failed = true;
        return;
    }
    msgpack_object_array sessions = {0};
    value_list(value_get(&page.root, "sessions"), &sessions);
    for (size_t i = 0; i < sizeof session_families / sizeof *session_families; i++)
        print_session_family(&session_families[i], sessions, out);
    decoded_fini(&page);
}
