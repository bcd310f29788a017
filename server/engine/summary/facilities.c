#include "engine/summary/facilities.h"

#include <errno.h>
#include <math.h>

#include "engine/base/array.h"

/* Out of reach of any real stream, and far enough from overflow that weights can still be added. */
#define MAX_WEIGHT 1e200

void facilities_init(struct facilities *facilities, uint32_t dims)
{
    *facilities = (struct facilities){.dims = dims, .stride = size_round_up(dims, KERNEL_PADDING)};
}

void facilities_fini(struct facilities *facilities)
{
    free(facilities->means);
    free(facilities->weights);
    free(facilities->spreads);
}

static int reserve(struct facilities *facilities, size_t room)
{
    struct facilities *f = facilities;
    if (!array_resize_aligned(&f->means, f->n, room, f->stride * sizeof(double)) ||
        !array_resize(&f->weights, room, sizeof(double)) ||
        !array_resize(&f->spreads, room, sizeof(double)))
        return -ENOMEM;
    memset(facilities_mean(f, f->n), 0, (room - f->n) * f->stride * sizeof(double));
    f->room = (uint32_t)room;
    return 0;
}

int facilities_open(struct facilities *facilities, struct rows row, double weight,
                    uint32_t capacity)
{
    const size_t i = facilities->n;
    if (i == facilities->room && reserve(facilities, size_min(size_max(2 * i, 1), capacity)) != 0)
        return -ENOMEM;
    rows_read(row, 0, facilities_mean(facilities, i));
    facilities->weights[i] = weight;
    facilities->spreads[i] = 0;
    facilities->n++;
    return 0;
}

void facilities_absorb(struct facilities *facilities, uint32_t i, struct rows row, double weight)
{
    struct absorption absorption = {
        .rows = row,
        .row_weights = &weight,
        .targets = &(uint32_t){0},
        .means = facilities_mean(facilities, i),
        .weights = facilities->weights + i,
        .spreads = facilities->spreads + i,
        .blurs = &(double){0},
        .budget = INFINITY,
    };
    kernels()->absorb(&absorption, 0);
}

void facilities_merge(struct facilities *facilities, uint32_t into, uint32_t from)
{
    facilities_absorb(facilities, into, facilities_row(facilities, from),
                      facilities->weights[from]);
    facilities->spreads[into] += facilities->spreads[from];
    facilities->weights[from] = 0;
}

void facilities_compact(struct facilities *facilities)
{
    struct facilities *f = facilities;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->n; i++) {
        if (f->weights[i] == 0)
            continue;
        memmove(facilities_mean(f, kept), facilities_mean(f, i), f->dims * sizeof(double));
        f->weights[kept] = f->weights[i];
        f->spreads[kept++] = f->spreads[i];
    }
    f->n = kept;
}

size_t facilities_bytes(const struct facilities *facilities)
{
    return facilities->room * (facilities->stride + 2) * sizeof(double);
}

int facilities_cloud(const struct facilities *facilities, struct cloud **out)
{
    struct cloud *cloud = cloud_new(facilities->dims, facilities->n);
    if (!cloud)
        return -ENOMEM;
    for (size_t i = 0; i < cloud->n; i++) {
        memcpy(cloud->points + i * cloud->dims, facilities_mean(facilities, i),
               cloud->dims * sizeof(double));
        cloud->weights[i] = facilities->weights[i];
        cloud->spreads[i] = facilities->spreads[i];
    }
    *out = cloud;
    return 0;
}

void facilities_encode(const struct facilities *facilities, struct encoder *encoder)
{
    encode_u32(encoder, facilities->n);
    encode_bytes(encoder, facilities->weights, facilities->n * sizeof(double));
    encode_bytes(encoder, facilities->spreads, facilities->n * sizeof(double));
    encoder_section(encoder);
    for (size_t i = 0; i < facilities->n; i++)
        encode_bytes(encoder, facilities_mean(facilities, i), facilities->dims * sizeof(double));
}

int facilities_decode(struct facilities *facilities, uint32_t capacity, struct decoder *decoder)
{
    struct facilities *f = facilities;
    const uint32_t n = decode_u32(decoder);
    if (!decoder_require(decoder, n <= capacity) ||
        !decoder_holds(decoder, n, ((size_t)f->dims + 2) * sizeof(double)))
        return -EBADMSG;
    if (reserve(f, n) != 0)
        return -ENOMEM;

    f->n = n;
    decode_bytes(decoder, f->weights, n * sizeof(double));
    decode_bytes(decoder, f->spreads, n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        decode_bytes(decoder, facilities_mean(f, i), f->dims * sizeof(double));
        decoder_require(decoder, f->weights[i] > 0 && f->weights[i] <= MAX_WEIGHT &&
                                     f->spreads[i] >= 0 && rows_are_means(facilities_row(f, i)));
    }
    return decoder->failed ? -EBADMSG : 0;
}
