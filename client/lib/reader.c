#include "client/lib/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "proto/array.h"

#define ID_BYTES 21

static void *reserve(struct reader reader, size_t size)
{
    /* A zone promises too little alignment for a double. */
    void *memory = msgpack_zone_malloc(reader.zone, size + sizeof(double));
    if (!memory) {
        error_format(reader.error, SHOAL_ENOMEM, "out of memory for a result");
        return NULL;
    }
    return (char *)memory + -(uintptr_t)memory % sizeof(double);
}

void *reader_allocate(struct reader reader, size_t n, size_t size)
{
    void *memory = reserve(reader, n * size);
    return memory ? memset(memory, 0, n * size) : NULL;
}

bool reader_expect(struct reader reader, const char *key, bool ok)
{
    if (!ok && !reader.error->code)
        error_format(reader.error, SHOAL_EPROTOCOL, "the server's reply has a malformed \"%s\"",
                     key ? key : "result");
    return ok;
}

static const msgpack_object *part(struct reader reader, const char *key)
{
    return key ? value_get(reader.result, key) : reader.result;
}

static void expect_or_nil(struct reader reader, const char *key, bool ok)
{
    reader_expect(reader, key, ok || value_is_nil(part(reader, key)));
}

bool reader_has(struct reader reader, const char *key)
{
    return !value_is_nil(part(reader, key));
}

bool read_bool(struct reader reader, const char *key)
{
    bool out = false;
    expect_or_nil(reader, key, value_bool(part(reader, key), &out));
    return out;
}

uint64_t read_uint(struct reader reader, const char *key)
{
    uint64_t out = 0;
    expect_or_nil(reader, key, value_uint(part(reader, key), &out));
    return out;
}

double read_double(struct reader reader, const char *key)
{
    double out = 0;
    expect_or_nil(reader, key, value_number(part(reader, key), &out));
    return out;
}

msgpack_object_array read_list(struct reader reader, const char *key)
{
    msgpack_object_array out = {0};
    expect_or_nil(reader, key, value_list(part(reader, key), &out));
    return out;
}

const char *read_text(struct reader reader, const char *key)
{
    struct text text = {0};
    expect_or_nil(reader, key, value_text(part(reader, key), &text));
    char *copy = text.data ? reader_allocate(reader, text.size + 1, 1) : NULL;
    return copy ? memcpy(copy, text.data, text.size) : NULL;
}

static const char *require_text(struct reader reader, const msgpack_object *value)
{
    const char *text = read_text(reader_at(reader, value), NULL);
    reader_expect(reader, "name", text != NULL);
    return text;
}

struct shoal_names read_names(struct reader reader, const char *key)
{
    msgpack_object_array list = read_list(reader, key);
    const char **names = list.size ? reader_allocate(reader, list.size, sizeof *names) : NULL;
    for (size_t i = 0; names && i < list.size; i++)
        names[i] = require_text(reader, &list.ptr[i]);
    return (struct shoal_names){names, list.size};
}

static struct shoal_value copy_list(struct reader reader, msgpack_object_array list)
{
    struct shoal_value *items = reader_allocate(reader, list.size, sizeof *items);
    for (size_t i = 0; items && i < list.size; i++)
        items[i] = read_value(reader_at(reader, &list.ptr[i]), NULL);
    return (struct shoal_value){SHOAL_LIST, list.size, .items = items};
}

static const char *copy_key(struct reader reader, const msgpack_object *key)
{
    if (key->type != MSGPACK_OBJECT_POSITIVE_INTEGER)
        return require_text(reader, key);
    char *id = reserve(reader, ID_BYTES);
    if (id)
        snprintf(id, ID_BYTES, "%" PRIu64, key->via.u64);
    return id;
}

static struct shoal_value copy_map(struct reader reader, msgpack_object_map map)
{
    struct shoal_entry *entries = reader_allocate(reader, map.size, sizeof *entries);
    for (size_t i = 0; entries && i < map.size; i++) {
        entries[i].key = copy_key(reader, &map.ptr[i].key);
        entries[i].value = read_value(reader_at(reader, &map.ptr[i].val), NULL);
    }
    return (struct shoal_value){SHOAL_MAP, map.size, .entries = entries};
}

struct shoal_value read_value(struct reader reader, const char *key)
{
    const msgpack_object *value = part(reader, key);
    switch (value ? value->type : MSGPACK_OBJECT_NIL) {
    case MSGPACK_OBJECT_BOOLEAN:
        return (struct shoal_value){SHOAL_BOOL, .boolean = value->via.boolean};
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return (struct shoal_value){SHOAL_UINT, .uint = value->via.u64};
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return (struct shoal_value){SHOAL_INT, .integer = value->via.i64};
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return (struct shoal_value){SHOAL_REAL, .real = value->via.f64};
    case MSGPACK_OBJECT_STR:
        return (struct shoal_value){SHOAL_TEXT, value->via.str.size,
                                    .text = read_text(reader, key)};
    case MSGPACK_OBJECT_BIN:
        return (struct shoal_value){SHOAL_BYTES, value->via.bin.size,
                                    .text = read_text(reader, key)};
    case MSGPACK_OBJECT_ARRAY:
        return copy_list(reader, value->via.array);
    case MSGPACK_OBJECT_MAP:
        return copy_map(reader, value->via.map);
    default:
        return (struct shoal_value){.kind = SHOAL_NIL};
    }
}

struct shoal_cluster_names read_cluster_names(struct reader reader, const char *key)
{
    msgpack_object_map map = {0};
    expect_or_nil(reader, key, value_map(part(reader, key), &map));
    struct shoal_cluster_name *names = reader_allocate(reader, map.size, sizeof *names);
    for (size_t i = 0; names && i < map.size; i++) {
        const char *id = copy_key(reader, &map.ptr[i].key);
        names[i].id = id ? strtoll(id, NULL, 10) : -1;
        names[i].name = require_text(reader, &map.ptr[i].val);
    }
    return (struct shoal_cluster_names){names, map.size};
}

/* Copies a plain list of numbers, or of rows of them. */
static bool gather_array(struct reader reader, msgpack_object_array list, struct array *out)
{
    msgpack_object_array row = {1, NULL};
    bool is_nested = list.size && value_list(list.ptr, &row);
    size_t columns = row.size;
    double *items = reserve(reader, list.size * columns * sizeof *items);
    *out = (struct array){ARRAY_F64, 1 + is_nested, list.size, columns, items};
    for (size_t i = 0; items && i < list.size; i++) {
        row.ptr = &list.ptr[i];
        if (is_nested && (!value_list(&list.ptr[i], &row) || row.size != columns))
            return false;
        for (size_t j = 0; j < columns; j++)
            if (!value_number(&row.ptr[j], items++))
                return false;
    }
    return items != NULL;
}

static bool find_array(struct reader reader, const char *key, struct array *out)
{
    struct error ignored;
    msgpack_object_array list;
    return reader_expect(reader, key,
                         value_list(part(reader, key), &list)
                             ? gather_array(reader, list, out)
                             : array_parse(part(reader, key), out, &ignored) == 0);
}

size_t read_size(struct reader reader, const char *key)
{
    struct array array;
    return find_array(reader, key, &array) ? array.rows * array.columns : 0;
}

const double *read_matrix(struct reader reader, const char *key, size_t *rows, size_t *columns)
{
    struct array array;
    *rows = *columns = 0;
    if (!find_array(reader, key, &array))
        return NULL;
    *rows = array.rows;
    *columns = array.columns;
    double *items = reserve(reader, array.rows * array.columns * sizeof *items);
    if (items)
        array_to_doubles(&array, items);
    return items;
}

const double *read_doubles(struct reader reader, const char *key, size_t n)
{
    size_t rows;
    size_t columns;
    const double *items = read_matrix(reader, key, &rows, &columns);
    return reader_expect(reader, key, rows * columns == n) ? items : NULL;
}

const int64_t *read_integers(struct reader reader, const char *key, size_t n)
{
    struct array array;
    if (!find_array(reader, key, &array) ||
        !reader_expect(reader, key, array.rows * array.columns == n))
        return NULL;
    int64_t *items = reserve(reader, n * sizeof *items);
    if (items && n && array.type == ARRAY_I64)
        return memcpy(items, array.data, n * sizeof *items);
    const double *numbers = read_doubles(reader, key, n);
    for (size_t i = 0; items && numbers && i < n; i++)
        items[i] = fabs(numbers[i]) < 0x1p63 ? (int64_t)numbers[i] : -1;
    return items;
}
