#include "sessions/tally.h"

#include <errno.h>
#include <stdlib.h>

void tally_fini(struct tally *tally)
{
    free(tally->by_field);
    for (unsigned i = 0; i < tally->n_ignored; i++)
        free(tally->ignored[i]);
}

static bool reserve_fields(struct tally *tally, uint32_t dims)
{
    if (!tally->by_field)
        tally->by_field = calloc(dims, sizeof *tally->by_field);
    tally->n_fields = tally->by_field ? dims : 0;
    return tally->by_field;
}

int tally_count_faults(struct tally *tally, const struct batch *batch, uint32_t dims)
{
    for (size_t row = 0; batch->faults && row < batch->n; row++) {
        uint32_t fault = batch->faults[row];
        if (!fault)
            continue;
        tally->by_reason[fault_reason(fault)]++;
        if (fault_has_field(fault) && fault_detail(fault) < dims) {
            if (!reserve_fields(tally, dims))
                return -ENOMEM;
            tally->by_field[fault_detail(fault)]++;
        }
    }
    return 0;
}

int tally_merge(struct tally *tally, const struct tally *other)
{
    if (other->n_fields > 0 && !reserve_fields(tally, other->n_fields))
        return -ENOMEM;
    for (uint32_t dim = 0; dim < other->n_fields; dim++)
        tally->by_field[dim] += other->by_field[dim];
    for (enum fault_reason reason = 1; reason < FAULT_REASONS; reason++)
        tally->by_reason[reason] += other->by_reason[reason];
    return 0;
}

static bool note(struct tally *tally, struct text name)
{
    for (unsigned i = 0; i < tally->n_ignored; i++)
        if (text_is(name, tally->ignored[i]))
            return false;
    char *copy = tally->n_ignored < BATCH_MAX_IGNORED ? strndup(name.data, name.size) : NULL;
    if (copy)
        tally->ignored[tally->n_ignored++] = copy;
    return copy;
}

bool tally_note_ignored(struct tally *tally, const struct batch *batch)
{
    bool changed = false;
    for (unsigned i = 0; i < batch->n_ignored; i++)
        changed |= note(tally, batch->ignored[i]);
    return changed;
}

void tally_describe(const struct tally *tally, const struct fields *fields,
                    struct pack_entries *map)
{
    uint64_t total = 0;
    struct pack_entries reasons = pack_entries(pack_key(map, "rejected_by_reason"));
    for (enum fault_reason reason = 1; reason < FAULT_REASONS; reason++) {
        total += tally->by_reason[reason];
        if (tally->by_reason[reason])
            pack_uint(pack_key(&reasons, fault_reason_name(reason)), tally->by_reason[reason]);
    }
    struct pack_entries by_field = pack_entries(pack_key(map, "rejected_by_field"));
    for (uint32_t dim = 0; dim < tally->n_fields; dim++)
        if (tally->by_field[dim])
            pack_uint(pack_key(&by_field, fields_label(fields, dim).text), tally->by_field[dim]);
    pack_uint(pack_key(map, "rejected"), total);

    pack_list(pack_key(map, "ignored_fields"), tally->n_ignored);
    for (unsigned i = 0; i < tally->n_ignored; i++)
        pack_string(map->pack, tally->ignored[i]);
}

void tally_encode(const struct tally *tally, struct encoder *encoder)
{
    encode_u32(encoder, FAULT_REASONS);
    encode_bytes(encoder, tally->by_reason, sizeof tally->by_reason);
    encode_u32(encoder, tally->n_fields);
    encode_bytes(encoder, tally->by_field, tally->n_fields * sizeof *tally->by_field);
    encode_u32(encoder, tally->n_ignored);
    for (unsigned i = 0; i < tally->n_ignored; i++)
        encode_text(encoder, tally->ignored[i]);
}

int tally_decode(struct tally *tally, uint32_t dims, struct decoder *decoder)
{
    uint32_t n_reasons = decode_u32(decoder);
    if (decoder_require(decoder, n_reasons <= FAULT_REASONS))
        decode_bytes(decoder, tally->by_reason, n_reasons * sizeof *tally->by_reason);
    uint32_t n_fields = decode_u32(decoder);
    if (n_fields > 0 && decoder_require(decoder, n_fields == dims)) {
        if (!reserve_fields(tally, dims))
            return -ENOMEM;
        decode_bytes(decoder, tally->by_field, dims * sizeof *tally->by_field);
    }
    for (uint32_t n = decode_u32(decoder); n > 0; n--) {
        struct text name = text_of(decode_text(decoder));
        if (!decoder_require(decoder, name_is_valid(name)))
            break;
        note(tally, name);
    }
    return decoder->failed ? -EBADMSG : 0;
}
