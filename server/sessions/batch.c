#include "sessions/batch.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/checksum.h"
#include "base/failure.h"
#include "proto/array.h"

void batch_fini(struct batch *batch)
{
    free(batch->faults);
    free(batch->weights);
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

static bool is_good(const struct batch *batch, size_t row)
{
    return !batch->faults || !batch->faults[row];
}

/* Fills `out` from one number for all rows, a list or a packed array. What is not a number becomes
 * NaN, and so costs only its row. */
static int read_column(const msgpack_object *value, const char *name, size_t n, double *out,
                       struct error *error)
{
    double number;
    msgpack_object_array list = {0};
    struct array array = {0};
    if (value_number(value, &number)) {
        for (size_t i = 0; i < n; i++)
            out[i] = number;
        return 0;
    }
    if (!value_list(value, &list) && !array_is_packed(value))
        return error_set(error, SHOAL_EINVALID, "%s must be a number, a list or a packed array",
                         name);
    if (array_is_packed(value) && array_parse(value, &array, error) < 0)
        return error->code;
    size_t length = list.size + array.rows * array.columns;
    if (length != n)
        return error_set(error, SHOAL_EINVALID, "%s has %zu values, but there are %zu rows", name,
                         length, n);
    array_to_doubles(&array, out);
    for (size_t i = 0; i < list.size; i++)
        if (!value_number(&list.ptr[i], &out[i]))
            out[i] = NAN;
    return 0;
}

int batch_read_weights(struct batch *batch, const msgpack_object *weights, struct error *error)
{
    if (!weights)
        return 0;
    batch->weights = calloc(batch->n + 1, sizeof *batch->weights);
    if (!batch->weights)
        return error_no_memory(error);
    int status = read_column(weights, "weights", batch->n, batch->weights, error);
    for (size_t row = 0, index = 0; batch->faults && row < batch->n; row++)
        if (is_good(batch, row))
            batch->weights[index++] = batch->weights[row];
    return status;
}

static size_t faults_size(const struct batch *batch)
{
    return batch->faults ? batch->n * sizeof *batch->faults : 0;
}

static size_t weights_size(const struct batch *batch)
{
    return batch->weights ? batch->rows.n * sizeof *batch->weights : 0;
}

uint64_t batch_checksum(const struct batch *batch)
{
    uint64_t sum = checksum(batch->rows.values, rows_bytes(batch->rows), 0);
    sum = checksum(batch->faults, faults_size(batch), sum);
    return checksum(batch->weights, weights_size(batch), sum);
}

static bool is_weight(double weight)
{
    return weight >= 0 && weight <= ROWS_MAX_MAGNITUDE;
}

/* The quick test that spares a clean batch the sifting. */
static bool is_fit(const struct batch *batch)
{
    for (size_t i = 0; batch->weights && i < batch->rows.n; i++)
        if (!is_weight(batch->weights[i]))
            return false;
    return batch->rows.n == 0 || rows_count_valid(batch->rows) == batch->rows.n;
}

static uint32_t diagnose(const struct batch *batch, size_t index)
{
    for (uint32_t dim = 0; dim < batch->rows.dims; dim++) {
        double value = rows_at(batch->rows, index, dim);
        if (!isfinite(value))
            return fault_make(FAULT_NOT_FINITE, dim);
        if (fabs(value) > ROWS_MAX_MAGNITUDE)
            return fault_make(FAULT_MAGNITUDE, dim);
    }
    return batch->weights && !is_weight(batch->weights[index]) ? fault_make(FAULT_WEIGHT, 0) : 0;
}

/* Goes through the rows one by one, closing up the matrix over those that it rejects. */
static bool sift(struct batch *batch)
{
    if (!batch->owned)
        batch->owned = malloc(rows_bytes(batch->rows));
    if (!batch->owned)
        return false;
    size_t row_bytes = rows_bytes(rows_slice(batch->rows, 0, 1));
    size_t kept = 0;
    for (size_t row = 0, index = 0; row < batch->n; row++) {
        if (!is_good(batch, row))
            continue;
        uint32_t fault = diagnose(batch, index);
        if (fault && !batch_reject(batch, row, fault))
            return false;
        if (!fault) {
            memmove((char *)batch->owned + kept * row_bytes,
                    rows_slice(batch->rows, index, 1).values, row_bytes);
            if (batch->weights)
                batch->weights[kept] = batch->weights[index];
            kept++;
        }
        index++;
    }
    batch->rows.values = batch->owned;
    batch->rows.n = kept;
    return true;
}

int batch_screen(struct batch *batch, struct error *error)
{
    return is_fit(batch) || sift(batch) ? 0 : error_no_memory(error);
}

bool batch_next_run(const struct batch *batch, struct run *run)
{
    run->row += run->n;
    run->index += run->n;
    while (run->row < batch->n && !is_good(batch, run->row))
        run->row++;
    size_t end = batch->faults ? run->row : batch->n;
    while (end < batch->n && is_good(batch, end))
        end++;
    run->n = end - run->row;
    return run->n > 0;
}

size_t batch_encoded_size(const struct batch *batch)
{
    return 4 * sizeof(uint32_t) + faults_size(batch) + rows_bytes(batch->rows) +
           weights_size(batch);
}

void batch_encode(const struct batch *batch, struct encoder *encoder)
{
    encode_u32(encoder, (uint32_t)batch->n);
    encode_u32(encoder, (uint32_t)batch->rows.n);
    encode_u32(encoder, batch->rows.type);
    encode_u32(encoder, weights_size(batch) > 0);
    encode_bytes(encoder, batch->faults, faults_size(batch));
    encode_bytes(encoder, batch->rows.values, rows_bytes(batch->rows));
    encode_bytes(encoder, batch->weights, weights_size(batch));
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
    bool weighted = decode_u32(decoder);
    bool faulty = batch->rows.n != batch->n;
    if (faulty)
        batch->faults = decode_copy(decoder, batch->n, sizeof *batch->faults);
    batch->rows.values = decoder_take(decoder, rows_bytes(batch->rows));
    if (weighted)
        batch->weights = decode_copy(decoder, batch->rows.n, sizeof *batch->weights);
    if (decoder->failed)
        return -EBADMSG;
    return (faulty && !batch->faults) || (weighted && !batch->weights) ? -ENOMEM : 0;
}
