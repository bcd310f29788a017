/* The commands that make, show and drop sessions. */
#include <math.h>

#include "client/lib/call.h"
#include "proto/array.h"

void read_description(struct reader reader, void *out)
{
    struct shoal_description *session = out;
    *session = (struct shoal_description){
        .name = read_text(reader, "name"),
        .dims = read_uint(reader, "dims"),
        .fields = read_names(reader, "fields"),
        .options = read_value(reader, "options"),
        .count = read_uint(reader, "count"),
        .weight = read_double(reader, "weight"),
        .rejected = read_uint(reader, "rejected"),
        .rejected_by_field = read_value(reader, "rejected_by_field"),
        .rejected_by_reason = read_value(reader, "rejected_by_reason"),
        .ignored_fields = read_names(reader, "ignored_fields"),
        .facilities = read_uint(reader, "facilities"),
        .capacity = read_uint(reader, "capacity"),
        .full = read_bool(reader, "full"),
        .bytes = read_uint(reader, "bytes"),
        .rows = read_uint(reader, "rows"),
        .warming_up = read_bool(reader, "warming_up"),
        .warm_up_left = read_uint(reader, "warm_up_left"),
        .pinned = read_bool(reader, "pinned"),
        .last_arrival = read_double(reader, "last_arrival"),
        .worst_score = read_double(reader, "worst_score"),
        .reply = read_value(reader, NULL),
    };
    if (reader_has(reader, "scale"))
        session->scale = read_doubles(reader, "scale", session->dims);
}

static void write_bound(struct pack *pack, double bound)
{
    if (isinf(bound))
        pack_nil(pack);
    else
        pack_double(pack, bound);
}

static void option_ranges(struct pack_entries *options, struct shoal_ranges ranges)
{
    if (ranges.n == 0)
        return;
    struct pack *pack = pack_key(options, "ranges");
    bool by_name = ranges.items[0].field != NULL;
    if (by_name)
        pack_map(pack, ranges.n);
    else if (ranges.n > 1)
        pack_list(pack, ranges.n);
    for (const struct shoal_range *range = ranges.items; range < ranges.items + ranges.n; range++) {
        if (by_name)
            pack_string(pack, range->field ? range->field : "");
        pack_list(pack, 2);
        write_bound(pack, range->min);
        write_bound(pack, range->max);
    }
}

static void option_cluster_names(struct pack_entries *options, struct shoal_cluster_names names)
{
    if (names.n)
        pack_map(pack_key(options, "names"), names.n);
    for (size_t i = 0; i < names.n; i++) {
        pack_int(options->pack, names.items[i].id);
        if (names.items[i].name)
            pack_string(options->pack, names.items[i].name);
        else
            pack_nil(options->pack);
    }
}

static void write_options(struct pack_entries *map, const struct shoal_session_options *options)
{
    const struct shoal_points *sites = &options->sites;
    option_uint(map, "dims", options->dims);
    option_names(map, "fields", options->fields);
    option_k(map, options->k);
    option_text(map, "method", options->method);
    option_text(map, "objective", options->objective);
    option_text(map, "keep", options->keep);
    option_uint(map, "capacity", options->capacity);
    option_uint(map, "seed", options->seed);
    option_text(map, "scale", options->divisors.n ? NULL : options->scale);
    option_numbers(map, "scale", options->divisors, false);
    option_ranges(map, options->ranges);
    option_double(map, "half_life", options->half_life_s);
    option_double(map, "expire", options->expire_s);
    option_uint(map, "pin_after", options->pin_after);
    option_cluster_names(map, options->names);
    option_double(map, "facility_cost", options->facility_cost);
    if (sites->n_points)
        array_pack(pack_key(map, "sites"),
                   &(struct array){ARRAY_F64, 2, sites->n_points, sites->dims, sites->points},
                   false);
    option_numbers(map, "site_costs", options->site_costs, false);
    option_text(map, "constants", options->constants);
    option_double(map, "beta", options->beta);
    option_double(map, "gamma", options->gamma);
    for (size_t i = 0; i < options->removed.n; i++)
        pack_nil(pack_key(map, options->removed.items[i]));
}

static int set_options(struct shoal_client *client, const char *method, const char *session,
                       const struct shoal_session_options *options, struct shoal_description *out)
{
    struct request *request = call_begin_options(client, method, session);
    if (request && options)
        write_options(&request->options, options);
    return call_run(client, request, read_description, out);
}

int shoal_create(struct shoal_client *client, const char *session,
                 const struct shoal_session_options *options, struct shoal_description *out)
{
    return set_options(client, "create", session, options, out);
}

int shoal_configure(struct shoal_client *client, const char *session,
                    const struct shoal_session_options *options, struct shoal_description *out)
{
    return set_options(client, "configure", session, options, out);
}

int shoal_describe(struct shoal_client *client, const char *session, struct shoal_description *out)
{
    return call_run(client, call_begin(client, "describe", session, 0), read_description, out);
}

static void read_listing(struct reader reader, void *out)
{
    msgpack_object_array list = read_list(reader, "sessions");
    struct shoal_description *sessions = reader_allocate(reader, list.size, sizeof *sessions);
    for (size_t i = 0; sessions && i < list.size; i++)
        read_description(reader_at(reader, &list.ptr[i]), &sessions[i]);
    *(struct shoal_listing *)out =
        (struct shoal_listing){sessions, list.size, read_text(reader, "next")};
}

int shoal_list(struct shoal_client *client, const struct shoal_list_options *options,
               struct shoal_listing *out)
{
    struct request *request = call_begin(client, "list", NULL, options != NULL);
    if (request && options) {
        struct pack_entries map = pack_entries(&request->frame);
        option_text(&map, "prefix", options->prefix);
        option_text(&map, "after", options->after);
        option_uint(&map, "limit", options->limit);
        option_text(&map, "sort", options->sort);
        option_bool(&map, "reverse", options->reverse);
    }
    return call_run(client, request, read_listing, out);
}

static void read_existed(struct reader reader, void *out)
{
    *(bool *)out = read_bool(reader, NULL);
}

int shoal_drop(struct shoal_client *client, const char *session, bool *existed)
{
    return call_run(client, call_begin(client, "drop", session, 0), read_existed, existed);
}
