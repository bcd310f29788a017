/* A file or pipe of points, in any format that the CLI knows, read a batch at a time. */
#ifndef SHOAL_CLI_INPUT_INPUT_H
#define SHOAL_CLI_INPUT_INPUT_H

#include "client/cli/input/npy.h"
#include "client/cli/input/rows.h"

struct input {
    struct source source;
    bool is_npy; /* else a sheet */
    struct npy npy;
    struct sheet sheet;
    struct rows rows;
    struct selection selection;
    struct tags tags;

    size_t batch_rows;
    double *numbers, *weights; /* of the latest batch */
    uint64_t rows_read;
};

/* Tells the format by the contents, and chooses the columns. `options` must outlast the input. */
struct input *input_open(const struct input_options *options);
void input_close(struct input *input);

/* Reads a full batch, or from a slow pipe whatever comes soon, which may be nothing. The batch
 * lasts until the next call; the caller finishes `origin`. False at the end of the input. */
bool input_read(struct input *input, struct shoal_batch *batch, struct origin *origin);

/* The number at `index` among all of a batch's. */
double batch_number(const struct shoal_batch *batch, size_t index);

/* The share that has been read; negative if that is unknown. */
double input_fraction(const struct input *input);

/* Fails if the input ended before the rows that it announced. */
void input_check_whole(const struct input *input);

#endif
