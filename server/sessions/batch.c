#include "sessions/batch.h"

#include <errno.h>
#include <stdlib.h>

#include "base/checksum.h"
#include "base/failure.h"

void batch_fini(struct batch *batch)
{
    free(batch->ignored);
    free(batch->faults);
    free(batch->weights);
    free(batch->times);
    free(batch->owned);
}

bool batch_reject(struct batch *batch, size_t row, uint32_t fault)
{
    if (!batch->faults)
        batch->faults = calloc(batch->n, sizeof *batch->faults);
    if (batch->faults)
        batch->faults[row] = fault;
    return batch->faults;
}

/* Reads a number for each row that was sent, and keeps those of the good rows. */
static int read_column(const struct batch *batch, const struct options *options,
                       enum option_id option, double **out, struct error *error)
{
    const msgpack_object *value = option_get(options, option);
    if (!value)
        return 0;
    double *column = *out = malloc((batch->n + 1) * sizeof *column);
    if (!column)
        return error_no_memory(error);
    int status = numbers_read(value, option, batch->n, column, error);
    for (size_t row = 0, index = 0; status == 0 && batch->faults && row < batch->n; row++)
        if (batch_is_good(batch, row))
            column[index++] = column[row];
    return status;
}

int batch_read_options(struct batch *batch, const struct options *options, struct error *error)
{
    int status = read_column(batch, options, OPTION_WEIGHTS, &batch->weights, error);
    return status < 0 ? status : read_column(batch, options, OPTION_TIME, &batch->times, error);
}

static size_t faults_size(const struct batch *batch)
{
    return batch->faults ? batch->n * sizeof *batch->faults : 0;
}

static size_t column_size(const struct batch *batch, const double *column)
{
    return column ? batch->rows.n * sizeof *column : 0;
}

uint64_t batch_checksum(const struct batch *batch)
{
    uint64_t sum = checksum(batch->rows.values, rows_bytes(batch->rows), 0);
    sum = checksum(batch->faults, faults_size(batch), sum);
    sum = checksum(batch->weights, column_size(batch, batch->weights), sum);
    return checksum(batch->times, column_size(batch, batch->times), sum);
}

void batch_split(const struct batch *batch, size_t n_good, struct batch *head, struct batch *tail)
{
    size_t n = 0;
    for (size_t good = 0; good < n_good; n++)
        good += batch_is_good(batch, n);
    *head = *tail = *batch;
    head->n = n;
    head->rows.n = n_good;
    tail->n -= n;
    tail->faults = batch->faults ? batch->faults + n : NULL;
    tail->rows = rows_slice(batch->rows, n_good, batch->rows.n - n_good);
    tail->weights = batch->weights ? batch->weights + n_good : NULL;
    tail->times = batch->times ? batch->times + n_good : NULL;
}

bool batch_next_run(const struct batch *batch, struct run *run)
{
    run->row += run->n;
    run->index += run->n;
    while (run->row < batch->n && !batch_is_good(batch, run->row))
        run->row++;
    size_t end = batch->faults ? run->row : batch->n;
    while (end < batch->n && batch_is_good(batch, end))
        end++;
    run->n = end - run->row;
    return run->n > 0;
}

enum {
    HAS_WEIGHTS = 1,
    HAS_TIMES = 2,
};

size_t batch_encoded_size(const struct batch *batch)
{
    return 4 * sizeof(uint32_t) + sizeof(double) + faults_size(batch) + rows_bytes(batch->rows) +
           column_size(batch, batch->weights) + column_size(batch, batch->times);
}

void batch_encode(const struct batch *batch, struct encoder *encoder)
{
    encode_u32(encoder, (uint32_t)batch->n);
    encode_u32(encoder, (uint32_t)batch->rows.n);
    encode_u32(encoder, batch->rows.type);
    encode_u32(encoder, (batch->weights ? HAS_WEIGHTS : 0) | (batch->times ? HAS_TIMES : 0));
    encode_f64(encoder, batch->time);
    encode_bytes(encoder, batch->faults, faults_size(batch));
    encode_bytes(encoder, batch->rows.values, rows_bytes(batch->rows));
    encode_bytes(encoder, batch->weights, column_size(batch, batch->weights));
    encode_bytes(encoder, batch->times, column_size(batch, batch->times));
}

/* An aligned copy of the next `n` items. NULL on failure. */
static void *decode_copy(struct decoder *decoder, size_t n, size_t size)
{
    void *copy = decoder_holds(decoder, n, size) ? calloc(n + 1, size) : NULL;
    if (copy)
        decode_bytes(decoder, copy, n * size);
    return copy;
}

int batch_decode(struct batch *batch, uint32_t dims, struct decoder *decoder)
{
    batch->n = decode_u32(decoder);
    batch->rows = (struct rows){.dims = dims, .n = decode_u32(decoder)};
    batch->rows.type = decode_u32(decoder) == SCALAR_F32 ? SCALAR_F32 : SCALAR_F64;
    uint32_t has = decode_u32(decoder);
    batch->time = decode_f64(decoder);
    size_t n_good = batch->rows.n;
    bool copied = n_good == batch->n ||
                  (batch->faults = decode_copy(decoder, batch->n, sizeof *batch->faults));
    batch->rows.values = decoder_take(decoder, rows_bytes(batch->rows));
    if (has & HAS_WEIGHTS)
        copied &= (batch->weights = decode_copy(decoder, n_good, sizeof(double))) != NULL;
    if (has & HAS_TIMES)
        copied &= (batch->times = decode_copy(decoder, n_good, sizeof(double))) != NULL;
    if (decoder->failed)
        return -EBADMSG;
    return copied ? 0 : -ENOMEM;
}
