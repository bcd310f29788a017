#include "commands/labelling.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/failure.h"
#include "proto/array.h"
#include "proto/limits.h"

int labelling_check_work(size_t n, uint32_t dims, uint32_t k, struct error *error)
{
    if ((uint64_t)n * dims * k <= LIMIT_CALL_WORK)
        return 0;
    return error_set(error, SHOAL_ETOO_LARGE,
                     "against %u centers, a call takes at most %llu rows; send several", k,
                     LIMIT_CALL_WORK / dims / k);
}

int labelling_init(struct labelling *labelling, size_t n, struct error *error)
{
    double *room = malloc((3 * n + 1) * sizeof *room);
    if (!room)
        return error_no_memory(error);
    labelling->rows = (struct assignment){
        .distances = room,
        .scores = room + n,
        .labels = (int64_t *)(room + 2 * n),
    };
    return 0;
}

void labelling_fini(struct labelling *labelling)
{
    free(labelling->rows.distances);
    free(labelling->top_labels);
    free(labelling->top_distances);
    free(labelling->shares);
}

static int add_details(struct labelling *labelling, const struct batch *batch,
                       const struct model *model, const struct call *call)
{
    uint64_t wanted = option_uint(&call->options, OPTION_TOP, 0);
    uint32_t top = labelling->top = wanted < model->k ? (uint32_t)wanted : model->k;
    size_t width = option_flag(&call->options, OPTION_EXPLAIN) ? model->dims : 0;
    if (batch->n * top > LIMIT_FRAME_VALUES || batch->n * width > LIMIT_FRAME_VALUES)
        return error_set(call->error, SHOAL_ETOO_LARGE,
                         "top and explain give at most %u numbers each; send fewer rows at a time",
                         LIMIT_FRAME_VALUES);
    if (top > 0) {
        labelling->top_labels = calloc(batch->n * top + 1, sizeof(int64_t));
        labelling->top_distances = calloc(batch->n * top + 1, sizeof(double));
        if (!labelling->top_labels || !labelling->top_distances ||
            model_rank(model, batch->rows, top, labelling->top_labels, labelling->top_distances) <
                0)
            return error_no_memory(call->error);
    }
    if (width > 0) {
        labelling->shares = calloc(batch->n * width + 1, sizeof(double));
        if (!labelling->shares)
            return error_no_memory(call->error);
        model_explain(model, batch->rows, labelling->rows.labels, labelling->shares);
    }
    return 0;
}

int labelling_assign(struct labelling *labelling, const struct batch *batch,
                     const struct solution *solution, const struct call *call)
{
    const struct assignment *rows = &labelling->rows;
    if (labelling_init(labelling, batch->n, call->error) < 0)
        return call->error->code;
    if (!solution) {
        for (size_t row = 0; row < batch->rows.n; row++) {
            rows->labels[row] = -1;
            rows->distances[row] = rows->scores[row] = NAN;
        }
        return 0;
    }
    labelling->revision = solution->revision;
    if (batch->rows.n > 0 && model_assign(solution->model, batch->rows, rows) < 0)
        return error_no_memory(call->error);
    return add_details(labelling, batch, solution->model, call);
}

/* Moves the good rows' values to their places, and fills the others. */
static void spread_out(const struct batch *batch, struct array array, void *values)
{
    const int64_t no_label = -1;
    const double no_number = NAN;
    const void *filler = array.type == ARRAY_I64 ? (const void *)&no_label : &no_number;
    size_t size = array.columns * sizeof no_number;
    for (size_t row = batch->n, index = batch->rows.n; row > index;) {
        char *to = (char *)values + --row * size;
        if (batch_is_good(batch, row))
            memmove(to, (char *)values + --index * size, size);
        else
            for (size_t at = 0; at < size; at += sizeof no_number)
                memcpy(to + at, filler, sizeof no_number);
    }
}

/* The narrow_ functions write 64-bit values in 32 bits, and say whether all of them fit. */

static bool narrow_integers(const int64_t *restrict values, size_t n, char *restrict out)
{
    uint64_t lost = 0;
    for (size_t i = 0; i < n; i++) {
        int32_t value = (int32_t)values[i];
        lost |= (uint64_t)(values[i] + 1) >> 31; /* no label is below -1 */
        memcpy(out + i * sizeof value, &value, sizeof value);
    }
    return !lost;
}

static bool narrow_numbers(const double *restrict values, size_t n, char *restrict out)
{
    int lost = 0;
    for (size_t i = 0; i < n; i++) {
        float value = (float)values[i];
        lost |= value > FLT_MAX;
        memcpy(out + i * sizeof value, &value, sizeof value);
    }
    return !lost;
}

/* Leaves the buffer as it was if a value does not fit. */
static bool pack_narrow(struct pack *pack, struct array array)
{
    size_t start = pack->size;
    size_t n = array.rows * array.columns;
    bool integers = array.type == ARRAY_I64;
    array.type = integers ? ARRAY_I32 : ARRAY_F32;
    array_pack_head(pack, &array);
    char *out = pack_extend(pack, n * array_item_size(array.type));
    if (!out ||
        (integers ? narrow_integers(array.data, n, out) : narrow_numbers(array.data, n, out)))
        return true;
    pack->size = start;
    return false;
}

struct sheet {
    struct pack_entries *map;
    const struct batch *batch;
    bool packed;
};

/* One value for each row if `width` is 0; otherwise a list of so many. */
static void pack_column(struct sheet sheet, const char *name, enum array_type type, size_t width,
                        void *values)
{
    struct array array = {type, width ? 2 : 1, sheet.batch->n, width ? width : 1, values};
    struct pack *pack = pack_key(sheet.map, name);
    spread_out(sheet.batch, array, values);
    bool narrow = sheet.packed && (type == ARRAY_I64 || sheet.batch->narrow);
    if (!narrow || !pack_narrow(pack, array))
        array_pack(pack, &array, sheet.packed);
}

void labelling_pack(struct labelling *labelling, const struct batch *batch, const struct call *call,
                    struct pack_entries *map)
{
    struct sheet sheet = {map, batch, batch->packed || option_flag(&call->options, OPTION_PACKED)};
    pack_uint(pack_key(map, "revision"), labelling->revision);
    pack_column(sheet, "labels", ARRAY_I64, 0, labelling->rows.labels);
    pack_column(sheet, "distances", ARRAY_F64, 0, labelling->rows.distances);
    pack_column(sheet, "scores", ARRAY_F64, 0, labelling->rows.scores);
    if (labelling->top > 0) {
        pack_column(sheet, "top_labels", ARRAY_I64, labelling->top, labelling->top_labels);
        pack_column(sheet, "top_distances", ARRAY_F64, labelling->top, labelling->top_distances);
    }
    if (labelling->shares) {
        settings_pack_fields(call->view.settings, pack_key(map, "fields"));
        pack_column(sheet, "shares", ARRAY_F64, batch->rows.dims, labelling->shares);
    }
}

void rejections_pack(const struct batch *batch, const struct fields *fields,
                     struct pack_entries *map)
{
    size_t rejected = batch_rejected(batch);
    size_t listed = rejected < LIMIT_ROW_ERRORS ? rejected : LIMIT_ROW_ERRORS;
    pack_uint(pack_key(map, "rejected"), rejected);
    pack_list(pack_key(map, "errors"), listed);
    for (size_t row = 0; listed > 0; row++) {
        if (!batch->faults[row])
            continue;
        pack_list(map->pack, 2);
        pack_uint(map->pack, row);
        pack_string(map->pack, fault_describe(batch->faults[row], fields, batch->width).text);
        listed--;
    }
}
