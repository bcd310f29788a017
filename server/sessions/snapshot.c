/*     snapshot  format, settings, version, rows, count, pinning, pulse, tally, marks, summary
 *     entry     first row, arrival, producer, seq, checksum, batch */
#include "sessions/snapshot.h"

#include <errno.h>

#define SNAPSHOT_FORMAT 1

static void encode_sized(struct encoder *encoder, struct text text)
{
    encode_u32(encoder, (uint32_t)text.size);
    encode_bytes(encoder, text.data, text.size);
}

static struct text decode_sized(struct decoder *decoder)
{
    uint32_t size = decode_u32(decoder);
    const char *data = decoder_take(decoder, size);
    return (struct text){data, data ? size : 0};
}

size_t snapshot_size(const struct state *state)
{
    return state->settings->document.encoded.size + state->marks.bytes +
           state_summary_stats(state).encoded_bytes;
}

void snapshot_encode(const struct state *state, struct encoder *encoder)
{
    const struct pack *settings = &state->settings->document.encoded;
    encode_u32(encoder, SNAPSHOT_FORMAT);
    encode_sized(encoder, (struct text){settings->data, settings->size});
    encode_u64(encoder, state->version);
    encode_u64(encoder, state->rows);
    encode_u64(encoder, state->count);
    encode_u64(encoder, state->pin_at);
    encode_u32(encoder, state->pinned);
    pulse_encode(&state->pulse, encoder);
    tally_encode(&state->tally, encoder);
    marks_encode(&state->marks, encoder);
    encoder_section(encoder);
    if (state->summary)
        summary_encode(state->summary, encoder);
}

static int decode_settings(struct decoder *decoder, struct settings **out)
{
    struct error error;
    int status = settings_decode(decode_sized(decoder), out, &error);
    if (status < 0)
        return status == SHOAL_EBUSY ? -ENOMEM : -EBADMSG;
    return 0;
}

int snapshot_decode(struct decoder *decoder, struct state **out)
{
    struct state *state = *out = state_new();
    if (!state)
        return -ENOMEM;
    if (decode_u32(decoder) != SNAPSHOT_FORMAT)
        return -EBADMSG;
    int status = decode_settings(decoder, &state->settings);
    if (status < 0)
        return status;
    const struct summary_options *options = &state->settings->summary;
    state->version = decode_u64(decoder);
    state->rows = decode_u64(decoder);
    state->count = decode_u64(decoder);
    state->pin_at = decode_u64(decoder);
    state->pinned = decode_u32(decoder);
    pulse_decode(&state->pulse, decoder);
    decoder_require(decoder, state->count <= state->rows && state->rows < STATE_MAX_ROWS);
    status = tally_decode(&state->tally, options->dims, decoder);
    if (status == 0)
        status = marks_decode(&state->marks, decoder);
    if (status == 0 && options->dims > 0)
        status = summary_decode(options, decoder, &state->summary);
    return status == 0 && decoder->left > 0 ? -EBADMSG : status;
}

void journal_encode(const struct state *state, const struct batch *batch, const struct stamp *stamp,
                    struct encoder *encoder)
{
    encode_u64(encoder, state->rows);
    encode_f64(encoder, stamp->arrival);
    encode_sized(encoder, stamp->producer);
    encode_u64(encoder, stamp->seq);
    encode_u64(encoder, stamp->checksum);
    batch_encode(batch, encoder);
}

static int replay_entry(struct state *state, struct decoder *decoder)
{
    /* An entry that went missing shows here. */
    decoder_require(decoder, decode_u64(decoder) == state->rows);
    struct stamp stamp = {.arrival = decode_f64(decoder)};
    stamp.producer = decode_sized(decoder);
    stamp.seq = decode_u64(decoder);
    stamp.checksum = decode_u64(decoder);

    struct batch batch = {0};
    int status = batch_decode(&batch, state->settings->summary.dims, decoder);
    if (status == 0)
        status = state_add(state, &batch, &stamp, NULL);
    batch_fini(&batch);
    return status;
}

int journal_replay(struct state *state, struct decoder *decoder)
{
    int status = 0;
    while (status == 0 && decoder->left > 0)
        status = replay_entry(state, decoder);
    return status;
}
