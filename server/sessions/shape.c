/* A new session's shape, from its first batch: a width, or the sorted numeric keys of a record. */
#include <math.h>
#include <stdlib.h>

#include "base/checksum.h"
#include "base/failure.h"
#include "proto/limits.h"
#include "sessions/points.h"

struct vote {
    uint64_t shape; /* the same for rows of the same shape; 0 for a row without one */
    size_t row;
    bool valid; /* all its values are fit to add */
};

static bool is_fit(const msgpack_object *value)
{
    double number;
    return value_number(value, &number) && fabs(number) <= ROWS_MAX_MAGNITUDE;
}

static bool is_field(const msgpack_object_kv *entry, struct text *name)
{
    return value_number(&entry->val, &(double){0}) && value_text(&entry->key, name) &&
           name_is_valid(*name);
}

static struct vote vote_of(const msgpack_object *rows, size_t row)
{
    struct vote vote = {.row = row, .valid = true};
    msgpack_object_array list = {0};
    msgpack_object_map record = {0};
    if (!value_list(&rows[row], &list))
        value_map(&rows[row], &record);

    vote.shape = list.size;
    for (uint32_t i = 0; i < list.size; i++)
        vote.valid &= is_fit(&list.ptr[i]);
    for (uint32_t i = 0; i < record.size; i++) {
        struct text name;
        if (is_field(&record.ptr[i], &name)) {
            vote.shape += checksum(name.data, name.size, 0); /* a sum, so order does not count */
            vote.valid &= is_fit(&record.ptr[i].val);
        }
    }
    return vote;
}

static int compare_votes(const void *left, const void *right)
{
    const struct vote *a = left;
    const struct vote *b = right;
    if (a->shape != b->shape)
        return a->shape < b->shape ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

/* The first row of the shape with the most valid rows, the earliest of several such. If no row is
 * valid, some shape still wins, so that the rows can be told what is wrong with them. */
static const struct vote *count_votes(struct vote *votes, size_t n)
{
    qsort(votes, n, sizeof *votes, compare_votes);
    const struct vote *winner = NULL;
    size_t most = 0;
    for (size_t first = 0, end; first < n; first = end) {
        size_t valid = 0;
        for (end = first; end < n && votes[end].shape == votes[first].shape; end++)
            valid += votes[end].valid;
        if (votes[first].shape != 0 &&
            (!winner || valid > most || (valid == most && votes[first].row < winner->row))) {
            winner = &votes[first];
            most = valid;
        }
    }
    return winner;
}

static int derive(const struct settings *base, enum option_id option, const msgpack_object *value,
                  size_t dims, struct settings **out, struct error *error)
{
    if (dims > LIMIT_DIMS)
        return error_set(error, SHOAL_ETOO_LARGE,
                         "a point has at most %d dimensions, not %zu; a flat list is one point, so "
                         "send several as a list of rows",
                         LIMIT_DIMS, dims);
    struct options shape = {0};
    option_set(&shape, option, value);
    return settings_derive(&base->options, &shape, out, error);
}

static int derive_from_record(const struct settings *base, msgpack_object_map record,
                              struct settings **out, struct error *error)
{
    struct field *fields = calloc(record.size, sizeof *fields);
    msgpack_object *names = calloc(record.size, sizeof *names);
    int status = fields && names ? 0 : error_no_memory(error);
    if (status == 0) {
        uint32_t n = 0;
        for (uint32_t i = 0; i < record.size; i++)
            n += is_field(&record.ptr[i], &fields[n].name);
        qsort(fields, n, sizeof *fields, field_compare);
        for (uint32_t i = 0; i < n; i++)
            names[i] = value_of_text(fields[i].name);
        const msgpack_object list = {MSGPACK_OBJECT_ARRAY, {.array = {n, names}}};
        status = derive(base, OPTION_FIELDS, &list, n, out, error);
    }
    free(fields);
    free(names);
    return status;
}

static int derive_from_width(struct settings *base, size_t width, struct settings **out,
                             struct error *error)
{
    const msgpack_object dims = {MSGPACK_OBJECT_POSITIVE_INTEGER, {.u64 = width}};
    if (width > 0)
        return derive(base, OPTION_DIMS, &dims, width, out, error);
    *out = settings_retain(base);
    return 0;
}

int points_infer_shape(const struct points *points, struct settings *base, struct settings **out,
                       struct error *error)
{
    if (points->columns)
        return derive(base, OPTION_FIELDS, points->columns, 0, out, error);
    if (!points->plain)
        return derive_from_width(base, points->packed.columns, out, error);

    struct vote *votes = calloc(points->n + 1, sizeof *votes);
    if (!votes)
        return error_no_memory(error);
    for (size_t row = 0; row < points->n; row++)
        votes[row] = vote_of(points->plain, row);
    const struct vote *winner = count_votes(votes, points->n);
    const msgpack_object *example = winner ? &points->plain[winner->row] : NULL;
    free(votes);

    if (example && example->type == MSGPACK_OBJECT_MAP)
        return derive_from_record(base, example->via.map, out, error);
    return derive_from_width(base, example ? example->via.array.size : 0, out, error);
}
