#include "sessions/points.h"

#include <stdlib.h>

#include "base/failure.h"
#include "proto/limits.h"

static bool is_container(const msgpack_object *value)
{
    return value->type == MSGPACK_OBJECT_ARRAY || value->type == MSGPACK_OBJECT_MAP;
}

static bool is_flat(msgpack_object_array list)
{
    for (uint32_t i = 0; i < list.size; i++)
        if (is_container(&list.ptr[i]))
            return false;
    return list.size > 0;
}

static int parse_packed(const msgpack_object *value, struct points *out, struct error *error)
{
    struct array *array = &out->packed;
    if (array_parse(value, array, error) < 0)
        return error->code;
    if (array->rank == 1) /* a flat list is one point, packed or not */
        *array = (struct array){array->type, 2, array->rows > 0, array->rows, array->data};
    out->n = array->rows;
    if (out->n > LIMIT_FRAME_VALUES)
        return error_set(error, SHOAL_ETOO_LARGE, "a batch has at most %u rows; send several",
                         LIMIT_FRAME_VALUES);
    return 0;
}

int points_parse(const msgpack_object *value, const msgpack_object *columns, struct points *out,
                 struct error *error)
{
    *out = (struct points){.n = 1, .plain = value, .columns = columns};
    msgpack_object_array list;
    if (!is_container(value))
        return error_set(error, SHOAL_EINVALID,
                         "points must be a list of numbers, rows or records, or a packed array, "
                         "not %s",
                         value_kind(value));
    if (value_list(value, &list) && !is_flat(list)) {
        out->n = list.size;
        out->plain = list.ptr;
    } else if (array_is_packed(value)) {
        out->plain = NULL;
        return parse_packed(value, out, error);
    }
    return 0;
}

#define REMEMBERED_KEYS 64

struct key {
    struct text name;
    int dim;
};

struct reader {
    struct batch *batch;
    const struct fields *fields;
    uint32_t dims;
    uint32_t *sources; /* the column of each dimension; NULL if they are the same */
    /* Records mostly repeat the keys of the one before, in the same order. */
    unsigned n_keys;
    struct key *keys;
    const msgpack_object **cells; /* a record's value for each dimension; NULL without fields */
};

static void note_ignored(struct batch *batch, struct text name)
{
    for (unsigned i = 0; i < batch->n_ignored; i++)
        if (text_equal(batch->ignored[i], name))
            return;
    if (!batch->ignored)
        batch->ignored = calloc(BATCH_MAX_IGNORED, sizeof *batch->ignored);
    if (batch->ignored && batch->n_ignored < BATCH_MAX_IGNORED && name_is_valid(name))
        batch->ignored[batch->n_ignored++] = name;
}

static int find_sources(struct reader *reader, const struct fields *columns, struct error *error)
{
    bool in_place = columns->n == reader->dims;
    reader->batch->width = columns->n;
    reader->sources = calloc(reader->dims, sizeof *reader->sources);
    if (!reader->sources)
        return error_no_memory(error);
    for (uint32_t i = 0; i < reader->dims; i++) {
        const struct field *field = &reader->fields->sorted[i];
        int column = fields_find(columns, field->name);
        if (column < 0)
            return error_set(error, SHOAL_EINVALID,
                             "the session has the field \"%.*s\", but these points do not",
                             TEXT_ARGS(field->name));
        reader->sources[field->dim] = (uint32_t)column;
        in_place &= (uint32_t)column == field->dim;
    }
    for (uint32_t i = 0; columns->n > reader->dims && i < columns->n; i++)
        if (fields_find(reader->fields, columns->sorted[i].name) < 0)
            note_ignored(reader->batch, columns->sorted[i].name);
    if (in_place) {
        free(reader->sources);
        reader->sources = NULL;
    }
    return 0;
}

static int match_columns(struct reader *reader, const msgpack_object *names, struct error *error)
{
    if (!names || reader->fields->n == 0)
        return 0;
    struct fields columns;
    int status = fields_init(&columns, names, error);
    if (status == 0)
        status = find_sources(reader, &columns, error);
    fields_fini(&columns);
    return status;
}

static uint32_t source_of(const struct reader *reader, uint32_t dim)
{
    return reader->sources ? reader->sources[dim] : dim;
}

static double *allocate_matrix(struct batch *batch, size_t n_values)
{
    batch->owned = malloc((n_values + 1) * sizeof(double));
    batch->rows.values = batch->owned;
    return batch->owned;
}

/* The read_ functions return false if memory runs out. */

static bool read_packed(const struct reader *reader, const struct array *array)
{
    struct batch *batch = reader->batch;
    batch->narrow = array->type == ARRAY_F16 || array->type == ARRAY_F32;
    if (array->columns != batch->width || reader->dims == 0) {
        uint32_t fault = array->columns ? fault_make(FAULT_WIDTH, array->columns)
                                        : fault_make(FAULT_NOT_A_POINT, 0);
        for (size_t row = 0; row < batch->n; row++)
            if (!batch_reject(batch, row, fault))
                return false;
        return true;
    }

    batch->rows.n = batch->n;
    if (!reader->sources && (array->type == ARRAY_F32 || array->type == ARRAY_F64)) {
        batch->rows.type = array->type == ARRAY_F32 ? SCALAR_F32 : SCALAR_F64;
        batch->rows.values = array->data;
        return true;
    }
    /* The array is converted one row in, so that picking a row's columns overwrites only rows that
     * are done with. */
    size_t lead = reader->sources ? array->columns : 0;
    double *matrix = allocate_matrix(batch, lead + batch->n * array->columns);
    if (!matrix)
        return false;
    array_to_doubles(array, matrix + lead);
    for (size_t row = 0; reader->sources && row < batch->n; row++)
        for (uint32_t dim = 0; dim < reader->dims; dim++)
            matrix[row * reader->dims + dim] = matrix[(row + 1) * lead + reader->sources[dim]];
    return true;
}

/* The convert_ functions return the row's fault. */

static uint32_t convert_cell(const msgpack_object *cell, uint32_t dim, double *out)
{
    if (value_number(cell, &out[dim]))
        return 0;
    return fault_make(value_is_nil(cell) ? FAULT_MISSING : FAULT_NOT_A_NUMBER, dim);
}

static uint32_t convert_list(const struct reader *reader, msgpack_object_array list, double *out)
{
    if (list.size != reader->batch->width)
        return fault_make(FAULT_WIDTH, list.size);
    uint32_t fault = 0;
    for (uint32_t dim = 0; !fault && dim < reader->dims; dim++)
        fault = convert_cell(&list.ptr[source_of(reader, dim)], dim, out);
    return fault;
}

static int find_key(struct reader *reader, uint32_t position, const msgpack_object_kv *entry)
{
    struct text name;
    if (!value_text(&entry->key, &name))
        return -1;
    if (position < reader->n_keys && text_equal(reader->keys[position].name, name))
        return reader->keys[position].dim;
    int dim = fields_find(reader->fields, name);
    if (dim < 0 && value_number(&entry->val, &(double){0}))
        note_ignored(reader->batch, name);
    if (position <= reader->n_keys && position < REMEMBERED_KEYS) {
        reader->keys[position] = (struct key){name, dim};
        reader->n_keys += position == reader->n_keys;
    }
    return dim;
}

static uint32_t convert_record(struct reader *reader, msgpack_object_map record, double *out)
{
    if (!reader->cells)
        return fault_make(FAULT_UNNAMED, 0);
    for (uint32_t i = 0; i < record.size; i++) {
        int dim = find_key(reader, i, &record.ptr[i]);
        if (dim >= 0)
            reader->cells[dim] = &record.ptr[i].val;
    }
    /* A cell that points outside this record is left over from an earlier one. */
    uint32_t fault = 0;
    for (uint32_t dim = 0; !fault && dim < reader->dims; dim++) {
        const msgpack_object *cell = reader->cells[dim];
        bool own = (uintptr_t)cell - (uintptr_t)record.ptr < record.size * sizeof *record.ptr;
        fault = convert_cell(own ? cell : NULL, dim, out);
    }
    return fault;
}

static uint32_t convert_row(struct reader *reader, const msgpack_object *row, double *out)
{
    if (reader->dims == 0 || !is_container(row))
        return fault_make(FAULT_NOT_A_POINT, 0);
    return row->type == MSGPACK_OBJECT_ARRAY ? convert_list(reader, row->via.array, out)
                                             : convert_record(reader, row->via.map, out);
}

static bool read_plain(struct reader *reader, const msgpack_object *rows)
{
    /* Only a row with enough values can need room, so the matrix is no larger than the frame. */
    struct batch *batch = reader->batch;
    size_t room = 1;
    for (size_t row = 0; row < batch->n; row++)
        room += is_container(&rows[row]) && rows[row].via.array.size >= reader->dims;
    double *matrix = allocate_matrix(batch, room * reader->dims);
    if (reader->fields->n > 0)
        reader->cells = calloc(reader->dims, sizeof(const msgpack_object *));
    if (!matrix || (reader->fields->n > 0 && !reader->cells))
        return false;

    for (size_t row = 0; row < batch->n; row++) {
        uint32_t fault = convert_row(reader, &rows[row], matrix + batch->rows.n * reader->dims);
        if (!fault)
            batch->rows.n++;
        else if (!batch_reject(batch, row, fault))
            return false;
    }
    return true;
}

int points_read(const struct points *points, const struct settings *settings, struct batch *batch,
                struct error *error)
{
    struct key keys[REMEMBERED_KEYS];
    struct reader reader = {.batch = batch, .fields = &settings->fields, .keys = keys};
    reader.dims = batch->width = settings->summary.dims;
    batch->n = points->n;
    batch->rows = (struct rows){.type = SCALAR_F64, .dims = reader.dims};
    batch->packed = points->packed.rank > 0;

    int status = match_columns(&reader, points->columns, error);
    if (status == 0 && !(batch->packed ? read_packed(&reader, &points->packed)
                                       : read_plain(&reader, points->plain)))
        status = error_no_memory(error);
    free(reader.sources);
    free(reader.cells);
    return status;
}
