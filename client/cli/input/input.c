#include "client/cli/input/input.h"

#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "client/cli/input/survey.h"
#include "client/cli/memory.h"
#include "client/lib/clock.h"

#define BATCH_BYTES (1U << 20)
#define BYTES_TO_SNIFF 64
#define BATCH_ROWS 32768
#define GROUPED_BATCH_FACTOR 4 /* so that each group's piece is worth a request */
#define BATCH_WAIT_MS 40       /* for a slow pipe to fill a batch */

static void refuse_other_formats(const struct source *source)
{
    static const struct {
        const char *magic, *advice;
    } formats[] = {
        {"\x1f\x8b", "is compressed; pipe it through zcat"},
        {"\xfd\x37zXZ", "is compressed; pipe it through xzcat"},
        {"\x28\xb5\x2f\xfd", "is compressed; pipe it through zstdcat"},
        {"BZh9", "is compressed; pipe it through bzcat"},
        {"PK\x03\x04", "is a zip archive, such as .xlsx or .npz; save it as CSV or .npy"},
        {"PAR1", "is Parquet; save it as CSV or .npy"},
        {"\xff\xfe", "is UTF-16; pipe it through `iconv -f UTF-16 -t UTF-8`"},
        {"\xfe\xff", "is UTF-16; pipe it through `iconv -f UTF-16 -t UTF-8`"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strncmp(source->at, formats[i].magic, strlen(formats[i].magic)) == 0)
            fail("%s %s", source->name, formats[i].advice);
    if (memmem(source->at, MIN(source_size(source), BYTES_TO_SNIFF), "\0\0", 2))
        fail("%s is binary; expected CSV, JSON Lines or .npy", source->name);
}

/* Reads enough to tell the format: a first line will do. */
static void await_start(struct source *source)
{
    while (source_size(source) < strlen(NPY_MAGIC) && !strchr(source->at, '\n') && !source->ended)
        source_fill(source, SOURCE_FOREVER);
    if (source_size(source) == 0)
        fail("%s is empty", source->name);
}

static size_t open_npy(struct input *input, const struct input_options *options)
{
    if (options->missing.n)
        fail_usage("--missing is for text files; in .npy, write NaN");
    npy_init(&input->npy, &input->source);
    selection_init(&input->selection, &input->npy.columns, options);
    return input->npy.columns.n;
}

static size_t open_sheet(struct input *input, const struct input_options *options)
{
    refuse_other_formats(&input->source);
    source_skip(&input->source, "\ufeff");
    sheet_init(&input->sheet, &input->source, options);
    selection_init(&input->selection, &input->sheet.columns, options);
    survey_check(&input->sheet, &input->selection);
    return input->selection.n;
}

struct input *input_open(const struct input_options *options)
{
    struct input *input = allocate_zeroed(1, sizeof *input);
    source_open(&input->source, options->path);
    await_start(&input->source);
    input->is_npy = source_skip(&input->source, NPY_MAGIC);
    size_t width = input->is_npy ? open_npy(input, options) : open_sheet(input, options);

    size_t scale = options->by ? GROUPED_BATCH_FACTOR : 1;
    input->batch_rows = scale * MIN(BATCH_ROWS, BATCH_BYTES / sizeof(double) / width + 1);
    if (options->max_batch_rows)
        input->batch_rows = MIN(input->batch_rows, options->max_batch_rows);
    tags_init(&input->tags, &input->selection,
              input->is_npy ? &input->npy.columns : &input->sheet.columns, options,
              input->batch_rows);
    if (!input->is_npy) {
        tags_survey(&input->tags, &input->sheet, input->source);
        rows_init(&input->rows, &input->sheet, &input->tags);
    }
    input->numbers = allocate_zeroed(input->batch_rows * input->selection.n, sizeof(double));
    if (options->weights)
        input->weights = allocate_zeroed(input->batch_rows, sizeof(double));
    return input;
}

void input_close(struct input *input)
{
    free(input->numbers);
    free(input->weights);
    tags_fini(&input->tags);
    rows_fini(&input->rows);
    selection_fini(&input->selection);
    sheet_fini(&input->sheet);
    npy_fini(&input->npy);
    source_close(&input->source);
    free(input);
}

/* Whether the file's rows can go to the server as they are. */
static bool is_ready_to_send(const struct npy *npy, const struct selection *selection)
{
    for (size_t i = 0; i < selection->dims; i++)
        if (selection->columns[i] != i)
            return false;
    return selection->dims == npy->columns.n && npy->header.kind == 'f' &&
           npy->header.item_size >= 4 && !npy->header.is_big_endian;
}

static void read_npy_tags(struct input *input, const char *rows, size_t n_rows)
{
    const struct npy *npy = &input->npy;
    const struct selection tagged = {.columns = input->selection.tags,
                                     .n = input->selection.n_tags};
    for (size_t row = 0; tagged.n && row < n_rows; row++) {
        double numbers[MAX_TAGS];
        struct cell cells[MAX_TAGS];
        npy_convert(npy, rows + row * npy->columns.n * npy->header.item_size, 1, &tagged, numbers);
        for (size_t i = 0; i < tagged.n; i++)
            cells[i] = (struct cell){.is_number = !isnan(numbers[i]), .number = numbers[i]};
        char *reason = tags_read(&input->tags, cells, row);
        if (reason && input->rows_read + row == 0)
            fail("%s: row 0: %s", input->source.name, reason);
        free(reason);
    }
}

static void read_npy(struct input *input, int64_t deadline_ms, struct shoal_batch *batch,
                     size_t *n_rows)
{
    struct npy *npy = &input->npy;
    const char *rows = npy_take(npy, &input->source, input->batch_rows, deadline_ms, n_rows);
    read_npy_tags(input, rows, *n_rows);
    if (is_ready_to_send(npy, &input->selection)) {
        batch->type = npy->header.item_size == sizeof(float) ? SHOAL_F32 : SHOAL_F64;
        batch->points = rows;
    } else {
        npy_convert(npy, rows, *n_rows, &input->selection, input->numbers);
    }
}

/* Each row was read with its weight at the end. */
static void separate_weights(struct input *input, size_t n_rows)
{
    size_t dims = input->selection.dims;
    for (size_t row = 0; row < n_rows; row++) {
        const double *numbers = input->numbers + row * (dims + 1);
        input->weights[row] = numbers[dims];
        memmove(input->numbers + row * dims, numbers, dims * sizeof *numbers);
    }
}

static bool has_ended(const struct input *input)
{
    if (input->is_npy)
        return input->source.ended || input->rows_read == input->npy.header.n_rows;
    return input->source.ended && source_size(&input->source) == 0;
}

bool input_read(struct input *input, struct shoal_batch *batch, struct origin *origin)
{
    int64_t deadline_ms = clock_now_ms() + BATCH_WAIT_MS;
    *origin = (struct origin){.first_row = input->rows_read};
    *batch = (struct shoal_batch){
        .points = input->numbers,
        .dims = input->selection.dims,
        .fields = names_view(&input->selection.fields),
        .weights = input->weights,
        .times = input->tags.times,
    };
    if (input->is_npy)
        read_npy(input, deadline_ms, batch, &origin->n_rows);
    else
        rows_read(&input->rows, &input->source, input->batch_rows, deadline_ms, input->numbers,
                  origin);
    batch->n_points = origin->n_rows;
    input->rows_read += origin->n_rows;
    if (input->weights)
        separate_weights(input, origin->n_rows);
    return origin->n_rows > 0 || !has_ended(input);
}

double batch_number(const struct shoal_batch *batch, size_t index)
{
    /* The rows of a .npy file are not aligned. */
    const char *numbers = batch->points;
    float narrow;
    double wide;
    if (batch->type == SHOAL_F32)
        return *(float *)memcpy(&narrow, numbers + index * sizeof narrow, sizeof narrow);
    return *(double *)memcpy(&wide, numbers + index * sizeof wide, sizeof wide);
}

double input_fraction(const struct input *input)
{
    const struct source *source = &input->source;
    if (input->is_npy)
        return (double)input->rows_read / (double)input->npy.header.n_rows;
    if (!source->file_size)
        return -1;
    return (double)(source->bytes_read - source_size(source)) / (double)source->file_size;
}

void input_check_whole(const struct input *input)
{
    if (input->is_npy && input->rows_read < input->npy.header.n_rows)
        fail("%s is cut short: it held %" PRIu64 " of its %" PRIu64 " rows", input->source.name,
             input->rows_read, input->npy.header.n_rows);
}
