/* The byte format of stored state: little-endian numbers, laid end to end.
 *
 * Both directions keep going after a failure and remember it, so that a caller checks once, at the
 * end. A failed decoder yields zeros. */
#ifndef SHOAL_ENGINE_CODEC_H
#define SHOAL_ENGINE_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ENCODER_MAX_SECTIONS 16

/* Starts zeroed. */
struct encoder {
    uint8_t *data;
    size_t size, capacity;
    size_t sections[ENCODER_MAX_SECTIONS]; /* offsets, rising */
    unsigned n_sections;
    bool failed; /* out of memory */
};

void encoder_fini(struct encoder *encoder);
/* Appends `size` bytes for the caller to fill. NULL once the encoder has failed. */
void *encoder_extend(struct encoder *encoder, size_t size);
/* Marks the start of a large array that is mostly the same, or only longer, from one snapshot to
 * the next. The store starts a new part there, and so does not rewrite what has not changed. */
void encoder_section(struct encoder *encoder);

void encode_bytes(struct encoder *encoder, const void *bytes, size_t size);
void encode_u32(struct encoder *encoder, uint32_t value);
void encode_u64(struct encoder *encoder, uint64_t value);
void encode_f64(struct encoder *encoder, double value);
void encode_text(struct encoder *encoder, const char *text);

struct decoder {
    const uint8_t *at;
    size_t left;
    bool failed; /* cut short, or refused by decoder_require */
};

/* Fails the decoder unless `valid`. Returns whether it is still good. */
bool decoder_require(struct decoder *decoder, bool valid);
/* Requires that `n` items of `size` bytes are left: ask before allocating for a decoded count. */
bool decoder_holds(struct decoder *decoder, uint64_t n, size_t size);
/* The next `size` bytes, borrowed and unaligned; NULL on failure. */
const void *decoder_take(struct decoder *decoder, size_t size);

void decode_bytes(struct decoder *decoder, void *bytes, size_t size);
uint32_t decode_u32(struct decoder *decoder);
uint64_t decode_u64(struct decoder *decoder);
double decode_f64(struct decoder *decoder);
/* Borrowed from the decoder's bytes; "" on failure. */
const char *decode_text(struct decoder *decoder);

#endif
