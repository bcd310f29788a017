#include "engine/summary/table.h"

#include <errno.h>
#include <float.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"
#include "engine/summary/balls.h"

/* In the order of encoding: those that change with every row come first. */
enum {
    WEIGHTS,
    TIMES,
    RADII,
    SPREADS,
    MEANS,
    POLES,
    BOXES,
    EXAMPLE_ROWS,
    EXAMPLES,
    N_COLUMNS
};

struct column {
    size_t offset;       /* of its pointer in the table */
    size_t size, stride; /* bytes for each facility, without and with padding; 0 if it is absent */
};

static struct column column_of(const struct facilities *t, int which)
{
#define COLUMN(name, size, stride)                                                              \
    {                                                                                           \
        offsetof(struct facilities, name), (size) * sizeof *t->name, (stride) * sizeof *t->name \
    }
    const size_t balls = t->objective == OBJECTIVE_CENTER, dims = t->dims;
    const size_t corners = balls && t->divisors ? 2 : 0;
    const struct column columns[N_COLUMNS] = {
        [WEIGHTS] = COLUMN(weights, 1, 1),
        [TIMES] = COLUMN(times, t->timed, t->timed),
        [RADII] = COLUMN(radii, balls, balls),
        [SPREADS] = COLUMN(spreads, t->factors ? dims : 1, facilities_spreads_stride(t)),
        [MEANS] = COLUMN(means, dims, t->stride),
        [POLES] = COLUMN(poles, balls * dims, balls * dims),
        [BOXES] = COLUMN(boxes, corners * dims, corners * dims),
        [EXAMPLE_ROWS] = COLUMN(example_rows, 1, 1),
        [EXAMPLES] = COLUMN(examples, dims, dims),
    };
    return columns[which];
#undef COLUMN
}

static char *start_of(const struct facilities *table, struct column column)
{
    char *start;
    memcpy(&start, (const char *)table + column.offset, sizeof start);
    return start;
}

void table_init(struct facilities *table, uint32_t dims, enum objective objective,
                const struct scale *scale, bool timed)
{
    *table = (struct facilities){
        .dims = dims,
        .stride = size_round_up(dims, KERNEL_PADDING),
        .objective = objective,
        .divisors = scale->divisors,
        .factors = scale->factors,
        .timed = timed,
    };
}

void table_fini(struct facilities *table)
{
    for (int c = 0; c < N_COLUMNS; c++)
        free(start_of(table, column_of(table, c)));
}

int table_resize(struct facilities *table, size_t room)
{
    for (int c = 0; c < N_COLUMNS; c++) {
        const struct column column = column_of(table, c);
        if (column.size == 0)
            continue;
        if (!array_resize_aligned((char *)table + column.offset, table->n, room, column.stride))
            return -ENOMEM;
        if (column.stride > column.size)
            memset(start_of(table, column) + table->n * column.stride, 0,
                   (room - table->n) * column.stride);
    }
    table->room = (uint32_t)room;
    return 0;
}

int table_set_timed(struct facilities *table, bool timed, double time)
{
    if (timed == table->timed)
        return 0;
    if (!array_resize(&table->times, timed ? table->room : 0, sizeof(double)))
        return -ENOMEM;
    for (size_t i = 0; timed && i < table->n; i++)
        table->times[i] = time;
    table->timed = timed;
    return 0;
}

void table_compact(struct facilities *table)
{
    uint32_t kept = 0;
    for (int c = N_COLUMNS - 1; c >= WEIGHTS; c--) { /* the weights say what stays: last */
        const struct column column = column_of(table, c);
        char *start = start_of(table, column);
        kept = 0;
        for (size_t i = 0; column.size && i < table->n; i++) {
            const size_t first = i;
            while (i < table->n && table->weights[i] > 0)
                i++;
            memmove(start + kept * column.stride, start + first * column.stride,
                    (i - first) * column.stride);
            kept += (uint32_t)(i - first);
        }
    }
    table->n = kept;
}

struct facilities table_tail(const struct facilities *table, uint32_t first)
{
    struct facilities tail = *table;
    for (int c = 0; c < N_COLUMNS; c++) {
        const struct column column = column_of(table, c);
        char *start = column.size ? start_of(table, column) + first * column.stride : NULL;
        memcpy((char *)&tail + column.offset, &start, sizeof start);
    }
    tail.n = tail.room = table->n - first;
    return tail;
}

int table_append(struct facilities *table, const struct facilities *source)
{
    const size_t first = table->n;
    if (table_resize(table, first + source->n) != 0)
        return -ENOMEM;
    for (int c = 0; c < N_COLUMNS; c++) {
        const struct column to = column_of(table, c), from = column_of(source, c);
        if (to.size && to.stride == from.stride)
            memcpy(start_of(table, to) + first * to.stride, start_of(source, from),
                   source->n * to.stride);
    }
    for (size_t i = 0; source->factors && !table->factors && i < source->n; i++)
        table->spreads[first + i] = array_sum(facilities_spreads(source, i), source->dims);
    table->n += source->n;
    table->total_weight += source->total_weight;
    return 0;
}

size_t table_bytes(const struct facilities *table)
{
    size_t each = 0;
    for (int c = 0; c < N_COLUMNS; c++)
        each += column_of(table, c).stride;
    return table->room * each;
}

static size_t encoded_bytes_each(const struct facilities *table)
{
    size_t each = 0;
    for (int c = 0; c < N_COLUMNS; c++)
        each += column_of(table, c).size;
    return each;
}

size_t table_encoded_bytes(const struct facilities *table)
{
    return table->n * encoded_bytes_each(table);
}

static struct cloud *cloud_for(const struct facilities *t)
{
    const double *divisors = t->divisors;
    struct cloud *cloud = cloud_new(t->dims, t->n);
    if (!cloud)
        return NULL;
    if (!array_resize(&cloud->examples, t->n, t->dims * sizeof(double)) ||
        !array_resize(&cloud->example_rows, t->n, sizeof(int64_t)) ||
        (divisors && !array_resize(&cloud->divisors, t->dims, sizeof(double))) ||
        (t->objective == OBJECTIVE_CENTER &&
         !array_resize(&cloud->reaches, t->n, sizeof(double)))) {
        cloud_free(cloud);
        return NULL;
    }
    if (divisors)
        memcpy(cloud->divisors, divisors, t->dims * sizeof(double));
    cloud->n = 0;
    return cloud;
}

int table_cloud(const struct facilities *table, double faded, double factor, struct cloud **out)
{
    const struct facilities *t = table;
    struct cloud *cloud = cloud_for(t);
    if (!cloud)
        return -ENOMEM;
    for (size_t i = 0; i < t->n; i++) {
        if (t->timed && t->times[i] <= faded)
            continue;
        const size_t at = cloud->n++, point_bytes = t->dims * sizeof(double);
        memcpy(cloud->points + at * t->dims, facilities_mean(t, i), point_bytes);
        memcpy(cloud->examples + at * t->dims, t->examples + i * t->dims, point_bytes);
        cloud->example_rows[at] = t->example_rows[i];
        cloud->weights[at] = fmax(t->weights[i] * factor, DBL_TRUE_MIN);
        cloud->spreads[at] = facilities_spread(t, i) * factor;
        if (cloud->reaches)
            cloud->reaches[at] = ball_reach(t, i);
    }
    *out = cloud;
    return 0;
}

void table_encode(const struct facilities *table, struct encoder *encoder)
{
    encode_u32(encoder, table->n);
    encode_f64(encoder, table->total_weight);
    for (int c = 0; c < N_COLUMNS; c++) {
        const struct column column = column_of(table, c);
        if (c >= MEANS && column.size)
            encoder_section(encoder);
        char *to = encoder_extend(encoder, table->n * column.size);
        const size_t run = column.size == column.stride ? table->n : 1;
        for (size_t i = 0; to && column.size && i < table->n; i += run)
            memcpy(to + i * column.size, start_of(table, column) + i * column.stride,
                   run * column.size);
    }
}

static bool is_sound(const struct facilities *t, size_t i)
{
    for (size_t j = 0; j < facilities_spreads_stride(t); j++)
        if (!(facilities_spreads(t, i)[j] >= 0))
            return false;
    return t->weights[i] > 0 && (t->objective != OBJECTIVE_CENTER || ball_is_sound(t, i)) &&
           rows_are_means(facilities_row(t, i)) &&
           rows_count_valid(rows_of(t->examples + i * t->dims, t->dims, 1)) == 1 &&
           t->example_rows[i] >= 0 && t->example_rows[i] <= TABLE_MAX_ROW &&
           (!t->timed || isfinite(t->times[i]));
}

int table_decode(struct facilities *table, uint32_t capacity, struct decoder *decoder)
{
    const uint32_t n = decode_u32(decoder);
    table->total_weight = decode_f64(decoder);
    if (!decoder_require(decoder, n <= capacity) ||
        !decoder_holds(decoder, n, encoded_bytes_each(table)))
        return -EBADMSG;
    if (table_resize(table, n) != 0)
        return -ENOMEM;

    table->n = n;
    for (int c = 0; c < N_COLUMNS; c++) {
        const struct column column = column_of(table, c);
        for (size_t i = 0; column.size && i < n; i++)
            decode_bytes(decoder, start_of(table, column) + i * column.stride, column.size);
    }
    for (size_t i = 0; i < n; i++)
        decoder_require(decoder, is_sound(table, i));
    const double weight = array_sum(table->weights, n);
    decoder_require(decoder, weight <= 2 * TABLE_MAX_WEIGHT);
    decoder_require(decoder,
                    table->total_weight >= weight / 2 && table->total_weight <= 2 * weight);
    return decoder->failed ? -EBADMSG : 0;
}
