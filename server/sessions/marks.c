#include "sessions/marks.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <uthash.h>
#include <utlist.h>

#include "proto/limits.h"

/* When a session has all the producers that it may, one this long idle makes room. */
#define CROWDED_MARK_SECONDS 3600

struct receipt {
    uint64_t checksum;
    uint64_t first_row;
};

struct mark {
    UT_hash_handle hh;
    struct mark *prev, *next;
    uint64_t seq;
    double used;
    struct receipt *receipts; /* a ring of the latest batches */
    char name[];
};

static size_t n_receipts(uint64_t seq)
{
    return seq < LIMIT_RETRY_BATCHES ? seq : LIMIT_RETRY_BATCHES;
}

static struct receipt *receipt_of(const struct mark *mark, uint64_t seq)
{
    return &mark->receipts[(seq - 1) % LIMIT_RETRY_BATCHES];
}

static size_t mark_bytes(const struct mark *mark)
{
    return sizeof *mark + mark->hh.keylen + n_receipts(mark->seq) * sizeof *mark->receipts;
}

static struct mark *find(const struct marks *marks, struct text name)
{
    struct mark *mark;
    HASH_FIND(hh, marks->by_name, name.data, name.size, mark);
    return mark;
}

static struct mark *insert(struct marks *marks, struct text name)
{
    struct mark *mark = calloc(1, sizeof *mark + name.size + 1);
    if (!mark)
        return NULL;
    memcpy(mark->name, name.data, name.size);
    HASH_ADD_KEYPTR(hh, marks->by_name, mark->name, name.size, mark);
    if (!mark->hh.tbl) {
        free(mark);
        return NULL;
    }
    DL_APPEND(marks->by_use, mark);
    marks->bytes += mark_bytes(mark);
    return mark;
}

static void forget_oldest(struct marks *marks)
{
    struct mark *mark = marks->by_use;
    assert(mark && marks->by_name);
    marks->bytes -= mark_bytes(mark);
    HASH_DEL(marks->by_name, mark);
    DL_DELETE(marks->by_use, mark);
    free(mark->receipts);
    free(mark);
}

void marks_fini(struct marks *marks)
{
    while (marks->by_use)
        forget_oldest(marks);
}

/* Moves the mark to `seq` and to the end of the order of use. */
static int advance(struct marks *marks, struct mark *mark, uint64_t seq, double used)
{
    size_t more = n_receipts(seq) - n_receipts(mark->seq);
    if (n_receipts(seq) > n_receipts(mark->seq)) {
        struct receipt *receipts = realloc(mark->receipts, n_receipts(seq) * sizeof *receipts);
        if (!receipts)
            return -ENOMEM;
        mark->receipts = receipts;
        marks->bytes += more * sizeof *receipts;
    }
    mark->seq = seq;
    mark->used = used;
    DL_DELETE(marks->by_use, mark);
    DL_APPEND(marks->by_use, mark);
    return 0;
}

static int check_newcomer(const struct marks *marks, const struct stamp *stamp, struct error *error)
{
    if (stamp->seq != 1)
        return error_set(error, SHOAL_ECONFLICT,
                         "producer \"%.*s\" sent seq %" PRIu64 ", but its last seq is 0: the "
                         "session does not know it, or no longer; start at seq 1",
                         TEXT_ARGS(stamp->producer), stamp->seq);
    if (HASH_COUNT(marks->by_name) >= LIMIT_PRODUCERS &&
        stamp->arrival - marks->by_use->used <= CROWDED_MARK_SECONDS)
        return error_set(error, SHOAL_EBUSY,
                         "the session has had %d producers within an hour; keep one name for each "
                         "run of a sender",
                         LIMIT_PRODUCERS);
    return 0;
}

int marks_check(const struct marks *marks, const struct stamp *stamp, uint64_t *first_row,
                struct error *error)
{
    if (stamp->producer.size == 0)
        return 0;
    const struct mark *mark = find(marks, stamp->producer);
    if (!mark)
        return check_newcomer(marks, stamp, error);
    if (stamp->seq == mark->seq + 1)
        return 0;

    const char *advice;
    if (stamp->seq > mark->seq) {
        advice = "send the batches in between first";
    } else if (mark->seq - stamp->seq >= LIMIT_RETRY_BATCHES) {
        advice = "that is too long ago to tell a retry; a sender that starts over needs a new "
                 "producer name";
    } else if (receipt_of(mark, stamp->seq)->checksum != stamp->checksum) {
        advice =
            "that batch had other content; a sender that starts over needs a new producer name";
    } else {
        *first_row = receipt_of(mark, stamp->seq)->first_row;
        return MARK_DUPLICATE;
    }
    return error_set(error, SHOAL_ECONFLICT,
                     "producer \"%.*s\" sent seq %" PRIu64 ", but its last seq is %" PRIu64 ": %s",
                     TEXT_ARGS(stamp->producer), stamp->seq, mark->seq, advice);
}

int marks_record(struct marks *marks, const struct stamp *stamp, uint64_t first_row)
{
    if (stamp->producer.size > 0) {
        struct mark *mark = find(marks, stamp->producer);
        if (!mark)
            mark = insert(marks, stamp->producer);
        if (!mark || advance(marks, mark, stamp->seq, stamp->arrival) < 0)
            return -ENOMEM;
        *receipt_of(mark, stamp->seq) = (struct receipt){stamp->checksum, first_row};
    }
    while (marks->by_use && (HASH_COUNT(marks->by_name) > LIMIT_PRODUCERS ||
                             stamp->arrival - marks->by_use->used > LIMIT_MARK_SECONDS))
        forget_oldest(marks);
    return 0;
}

void marks_encode(const struct marks *marks, struct encoder *encoder)
{
    encode_u32(encoder, HASH_COUNT(marks->by_name));
    for (const struct mark *mark = marks->by_use; mark; mark = mark->next) {
        encode_text(encoder, mark->name);
        encode_u64(encoder, mark->seq);
        encode_f64(encoder, mark->used);
        encode_bytes(encoder, mark->receipts, n_receipts(mark->seq) * sizeof *mark->receipts);
    }
}

int marks_decode(struct marks *marks, struct decoder *decoder)
{
    for (uint32_t n = decode_u32(decoder); n > 0; n--) {
        struct text name = text_of(decode_text(decoder));
        uint64_t seq = decode_u64(decoder);
        double used = decode_f64(decoder);
        if (!decoder_require(decoder, seq > 0 && !find(marks, name)))
            break;
        struct mark *mark = insert(marks, name);
        if (!mark || advance(marks, mark, seq, used) < 0)
            return -ENOMEM;
        decode_bytes(decoder, mark->receipts, n_receipts(seq) * sizeof *mark->receipts);
    }
    return decoder->failed ? -EBADMSG : 0;
}
