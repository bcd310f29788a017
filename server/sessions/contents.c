#include "sessions/contents.h"

#include <errno.h>

#include "base/failure.h"
#include "base/log.h"
#include "sessions/snapshot.h"

_Static_assert(RECORD_KEPT == RECORD_KINDS - 1, "a capture ends in the kept points");

void contents_fini(struct contents *contents)
{
    state_free(contents->state);
    solution_release(contents->served);
    solution_release(contents->on_kept);
    kept_release(&contents->kept);
    *contents = (struct contents){0};
}

static struct decoder decoder_of(struct text record)
{
    return (struct decoder){.at = (const uint8_t *)record.data, .left = record.size};
}

static int decode_solution(struct text record, const struct state *state, struct solution **out)
{
    struct decoder decoder = decoder_of(record);
    if (record.size == 0)
        return 0;
    int status = solution_decode(&decoder, out);
    if (status < 0)
        return status;
    const struct solution *solution = *out;
    bool fits = solution->model->dims == state->settings->summary.dims &&
                solution->version <= state->version;
    return solution->model->k > 0 && (fits || solution_is_forerunner(solution)) ? 0 : -EBADMSG;
}

static int decode(const struct text records[RECORD_KINDS], struct contents *out)
{
    *out = (struct contents){0};
    struct decoder snapshot = decoder_of(records[RECORD_SNAPSHOT]);
    struct decoder journal = decoder_of(records[RECORD_JOURNAL]);
    int status;
    if ((status = snapshot_decode(&snapshot, &out->state)) < 0 ||
        (status = journal_replay(out->state, &journal)) < 0 ||
        (status = decode_solution(records[RECORD_MODEL], out->state, &out->served)) < 0 ||
        (status = decode_solution(records[RECORD_KEPT_MODEL], out->state, &out->on_kept)) < 0)
        return status;
    if ((out->state->pinned && (!out->served || solution_is_forerunner(out->served))) ||
        (out->on_kept && solution_is_forerunner(out->on_kept)))
        return -EBADMSG;
    return kept_append_encoded(&out->kept, records[RECORD_KEPT], out->state->settings->summary.dims,
                               out->state->rows, 0);
}

int contents_load(struct store *store, const char *name, struct contents *out,
                  struct loading *loading, struct error *error)
{
    *out = (struct contents){0};
    struct stored_session stored;
    int status = store_load(store, name, &stored, error);
    struct text records[RECORD_KINDS];
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        records[kind] = (struct text){(char *)stored.records[kind].data, stored.records[kind].size};
    int problem = 0;
    if (status == 0 && stored.exists)
        problem = stored.damaged ? -EBADMSG : decode(records, out);
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        encoder_fini(&stored.records[kind]);

    *loading = (struct loading){problem == -EBADMSG, stored.revision, records[RECORD_JOURNAL].size};
    if (problem < 0)
        contents_fini(out);
    if (loading->damaged)
        log_error("session \"%s\" is damaged in the database, and is left as it is", name);
    return problem == -ENOMEM ? error_no_memory(error) : status;
}

int capture_init(struct capture *capture, const struct contents *contents)
{
    *capture = (struct capture){.kept = kept_retain(contents->kept)};
    struct encoder *head = &capture->head;
    struct state unmarked = *contents->state;
    unmarked.marks = (struct marks){0};
    uint64_t sizes[RECORD_KINDS] = {[RECORD_KEPT] = contents->kept.size};
    encoder_extend(head, sizeof sizes);

    for (enum record kind = 0; kind < RECORD_KEPT; kind++) {
        size_t start = head->size;
        if (kind == RECORD_SNAPSHOT)
            snapshot_encode(&unmarked, head);
        if (kind == RECORD_MODEL && contents->served && !settings_are_facility(unmarked.settings))
            solution_encode(contents->served, head);
        if (kind == RECORD_KEPT_MODEL && contents->on_kept)
            solution_encode(contents->on_kept, head);
        sizes[kind] = head->size - start;
    }
    if (head->failed)
        return -ENOMEM;
    memcpy(head->data, sizes, sizeof sizes);
    return 0;
}

void capture_fini(struct capture *capture)
{
    encoder_fini(&capture->head);
    kept_release(&capture->kept);
}

size_t capture_size(const struct capture *capture)
{
    return capture->head.size + capture->kept.size;
}

void capture_read(const struct capture *capture, size_t offset, size_t size, char *out)
{
    size_t head_size = capture->head.size;
    size_t from_head = offset < head_size ? head_size - offset : 0;
    if (from_head > size)
        from_head = size;
    if (from_head > 0)
        memcpy(out, capture->head.data + offset, from_head);
    if (size > from_head)
        memcpy(out + from_head, kept_bytes(capture->kept).data + (offset + from_head - head_size),
               size - from_head);
}

int capture_decode(const struct capture *capture, struct contents *out)
{
    *out = (struct contents){0};
    struct decoder decoder = {.at = capture->head.data, .left = capture->head.size};
    uint64_t sizes[RECORD_KINDS];
    decode_bytes(&decoder, sizes, sizeof sizes);
    struct text records[RECORD_KINDS];
    for (enum record kind = 0; kind < RECORD_KINDS; kind++)
        records[kind] = kind == RECORD_KEPT && capture->kept.size > 0
                            ? text_of("")
                            : (struct text){decoder_take(&decoder, sizes[kind]), sizes[kind]};
    /* A journal is trusted to hold screened rows, so none is taken from outside. */
    if (!decoder_require(&decoder, decoder.left == 0 && sizes[RECORD_JOURNAL] == 0))
        return -EBADMSG;
    int status = decode(records, out);
    if (capture->kept.size > 0) /* they are this daemon's own, so they need no check and no copy */
        out->kept = kept_retain(capture->kept);
    return status;
}
