#include "client/lib/reader.h"

#include "proto/array.h"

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

static struct shoal_value copy_map(struct reader reader, msgpack_object_map map)
{
    struct shoal_entry *entries = reader_allocate(reader, map.size, sizeof *entries);
    for (size_t i = 0; entries && i < map.size; i++) {
        entries[i].key = require_text(reader, &map.ptr[i].key);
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

static bool find_array(struct reader reader, const char *key, struct array *out)
{
    struct error ignored;
    return reader_expect(reader, key, array_parse(part(reader, key), out, &ignored) == 0);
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
        !reader_expect(reader, key,
                       array.rows * array.columns == n &&
                           (array.type == ARRAY_I32 || array.type == ARRAY_I64)))
        return NULL;
    int64_t *items = reserve(reader, n * sizeof *items);
    if (items && array.type == ARRAY_I64)
        return memcpy(items, array.data, n * sizeof *items);
    for (size_t i = 0; items && i < n; i++) {
        int32_t item;
        memcpy(&item, (const char *)array.data + i * sizeof item, sizeof item);
        items[i] = item;
    }
    return items;
}
