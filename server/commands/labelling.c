#include "commands/labelling.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/failure.h"
#include "proto/array.h"
#include "proto/limits.h"

int labelling_init(struct labelling *labelling, const struct batch *batch, struct error *error)
{
    size_t n = batch->n;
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
}

static void leave_unlabelled(const struct assignment *rows, size_t row)
{
    rows->labels[row] = -1;
    rows->distances[row] = rows->scores[row] = NAN;
}

int labelling_assign(struct labelling *labelling, const struct batch *batch,
                     const struct solution *solution, struct error *error)
{
    if (!solution) {
        for (size_t row = 0; row < batch->rows.n; row++)
            leave_unlabelled(&labelling->rows, row);
        return 0;
    }
    labelling->revision = solution->revision;
    if (batch->rows.n > 0 && model_assign(solution->model, batch->rows, &labelling->rows) < 0)
        return error_no_memory(error);
    return 0;
}

static void spread_out(const struct assignment *rows, const struct batch *batch)
{
    for (size_t row = batch->n, index = batch->rows.n; row > index;) {
        if (batch->faults[--row]) {
            leave_unlabelled(rows, row);
            continue;
        }
        index--;
        rows->labels[row] = rows->labels[index];
        rows->distances[row] = rows->distances[index];
        rows->scores[row] = rows->scores[index];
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

static void pack_column(struct pack *pack, struct array column, bool packed, bool narrow)
{
    size_t start = pack->size;
    if (packed && narrow) {
        bool integers = column.type == ARRAY_I64;
        array_pack_head(pack,
                        &(struct array){integers ? ARRAY_I32 : ARRAY_F32, 1, column.rows, 1, NULL});
        char *out = pack_extend(pack, column.rows * sizeof(float));
        if (!out || (integers ? narrow_integers(column.data, column.rows, out)
                              : narrow_numbers(column.data, column.rows, out)))
            return;
        pack->size = start;
    }
    array_pack(pack, &column, packed);
}

void labelling_pack(struct labelling *labelling, const struct batch *batch, const struct call *call,
                    struct pack_entries *map)
{
    const struct assignment *rows = &labelling->rows;
    bool packed = batch->packed || option_flag(&call->options, OPTION_PACKED);
    spread_out(rows, batch);
    pack_uint(pack_key(map, "revision"), labelling->revision);
    pack_column(pack_key(map, "labels"), (struct array){ARRAY_I64, 1, batch->n, 1, rows->labels},
                packed, true);
    pack_column(pack_key(map, "distances"),
                (struct array){ARRAY_F64, 1, batch->n, 1, rows->distances}, packed, batch->narrow);
    pack_column(pack_key(map, "scores"), (struct array){ARRAY_F64, 1, batch->n, 1, rows->scores},
                packed, batch->narrow);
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
