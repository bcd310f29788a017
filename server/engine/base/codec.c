#include "engine/base/codec.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored state is little-endian");

void encoder_fini(struct encoder *encoder)
{
    free(encoder->data);
    *encoder = (struct encoder){0};
}

void *encoder_extend(struct encoder *encoder, size_t size)
{
    if (encoder->failed)
        return NULL;
    if (!encoder->data || size > encoder->capacity - encoder->size) {
        size_t capacity = 2 * encoder->capacity + size + 64;
        uint8_t *data = realloc(encoder->data, capacity);
        if (!data) {
            encoder->failed = true;
            return NULL;
        }
        encoder->data = data;
        encoder->capacity = capacity;
    }
    encoder->size += size;
    return encoder->data + encoder->size - size;
}

void encoder_section(struct encoder *encoder)
{
    if (encoder->n_sections < ENCODER_MAX_SECTIONS)
        encoder->sections[encoder->n_sections++] = encoder->size;
}

void encode_bytes(struct encoder *encoder, const void *bytes, size_t size)
{
    void *to = encoder_extend(encoder, size);
    if (to && size)
        memcpy(to, bytes, size);
}

void encode_u32(struct encoder *encoder, uint32_t value)
{
    encode_bytes(encoder, &value, sizeof value);
}

void encode_u64(struct encoder *encoder, uint64_t value)
{
    encode_bytes(encoder, &value, sizeof value);
}

void encode_f64(struct encoder *encoder, double value)
{
    encode_bytes(encoder, &value, sizeof value);
}

void encode_text(struct encoder *encoder, const char *text)
{
    encode_bytes(encoder, text, strlen(text) + 1);
}

bool decoder_require(struct decoder *decoder, bool valid)
{
    if (!valid)
        decoder->failed = true;
    return !decoder->failed;
}

bool decoder_holds(struct decoder *decoder, uint64_t n, size_t size)
{
    return decoder_require(decoder, size == 0 || n <= decoder->left / size);
}

const void *decoder_take(struct decoder *decoder, size_t size)
{
    if (!decoder_require(decoder, size <= decoder->left))
        return NULL;
    decoder->at += size;
    decoder->left -= size;
    return decoder->at - size;
}

void decode_bytes(struct decoder *decoder, void *bytes, size_t size)
{
    if (size == 0)
        return;
    const void *from = decoder_take(decoder, size);
    if (from)
        memcpy(bytes, from, size);
    else
        memset(bytes, 0, size);
}

uint32_t decode_u32(struct decoder *decoder)
{
    uint32_t value;
    decode_bytes(decoder, &value, sizeof value);
    return value;
}

uint64_t decode_u64(struct decoder *decoder)
{
    uint64_t value;
    decode_bytes(decoder, &value, sizeof value);
    return value;
}

double decode_f64(struct decoder *decoder)
{
    double value;
    decode_bytes(decoder, &value, sizeof value);
    return value;
}

const char *decode_text(struct decoder *decoder)
{
    size_t length = decoder->left ? strnlen((const char *)decoder->at, decoder->left) : 0;
    const char *text = decoder_take(decoder, length + 1);
    return text ? text : "";
}
