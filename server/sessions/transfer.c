#include "sessions/transfer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/checksum.h"
#include "base/clock.h"
#include "base/failure.h"
#include "proto/limits.h"

#define MAGIC "SHOALEXP"
#define EXPORT_FORMAT 1
#define PAYLOAD_BYTES (960U << 10) /* so a part is under a million bytes */
#define MAX_PARTS (2 * LIMIT_KEPT_BYTES / PAYLOAD_BYTES)
#define MAX_TRANSFERS 4
#define IDLE_SECONDS 600

struct __attribute__((packed)) part_head {
    char magic[sizeof MAGIC - 1];
    uint32_t format, number, parts;
    uint64_t id;
};

struct transfer {
    struct transfer *next; /* the latest first */
    bool importing;
    uint64_t id;
    uint32_t parts, received;
    double used_at;
    struct capture capture;
};

static void transfer_free(struct transfer **list, struct transfer *transfer)
{
    LL_DELETE(*list, transfer);
    capture_fini(&transfer->capture);
    free(transfer);
}

size_t transfers_bytes(const struct transfer *list)
{
    size_t bytes = 0;
    for (; list; list = list->next)
        bytes += list->capture.head.size;
    return bytes;
}

void transfers_expire(struct transfer **list, bool all)
{
    unsigned kept[2] = {0}; /* apart, or a reader's exports could end a writer's import */
    struct transfer *transfer;
    struct transfer *next;
    LL_FOREACH_SAFE (*list, transfer, next)
        if (all || clock_steady() - transfer->used_at > IDLE_SECONDS ||
            ++kept[transfer->importing] > MAX_TRANSFERS)
            transfer_free(list, transfer);
}

/* NULL if memory runs out. */
static struct transfer *transfer_new(struct transfer **list, bool importing)
{
    struct transfer *transfer = calloc(1, sizeof *transfer);
    if (transfer) {
        *transfer = (struct transfer){.importing = importing, .used_at = clock_steady()};
        LL_PREPEND(*list, transfer);
        transfers_expire(&transfer->next, false);
    }
    return transfer;
}

static struct transfer *find(struct transfer *list, bool importing, uint64_t id)
{
    while (list && (list->importing != importing || list->id != id))
        list = list->next;
    if (list)
        list->used_at = clock_steady();
    return list;
}

static struct transfer *start_export(struct transfer **list, const struct contents *contents)
{
    struct transfer *transfer = transfer_new(list, false);
    if (!transfer)
        return NULL;
    struct capture *capture = &transfer->capture;
    if (capture_init(capture, contents) < 0) {
        transfer_free(list, transfer);
        return NULL;
    }
    transfer->id = checksum(capture->head.data, capture->head.size, 0);
    transfer->parts = (uint32_t)((capture_size(capture) + PAYLOAD_BYTES - 1) / PAYLOAD_BYTES);
    return transfer;
}

static void pack_part(const struct transfer *transfer, uint32_t number, struct pack *pack)
{
    const struct part_head head = {MAGIC, EXPORT_FORMAT, number, transfer->parts, transfer->id};
    size_t offset = (size_t)number * PAYLOAD_BYTES;
    size_t left = capture_size(&transfer->capture) - offset;
    size_t size = sizeof head + (left < PAYLOAD_BYTES ? left : PAYLOAD_BYTES);
    pack_bin(pack, size + sizeof(uint64_t));
    char *part = pack_extend(pack, size + sizeof(uint64_t));
    if (!part)
        return;
    memcpy(part, &head, sizeof head);
    capture_read(&transfer->capture, offset, size - sizeof head, part + sizeof head);
    uint64_t sum = checksum(part, size, 0);
    memcpy(part + size, &sum, sizeof sum);
}

int transfer_export(struct transfer **list, const struct contents *contents, struct text after,
                    struct pack_entries *map, struct error *error)
{
    char token[48];
    char *end;
    snprintf(token, sizeof token, "%.*s", TEXT_ARGS(after));
    uint64_t id = strtoull(token, &end, 16);
    uint64_t number = *end == '-' ? strtoull(end + 1, NULL, 10) : 0;
    struct transfer *transfer = after.size ? find(*list, false, id) : start_export(list, contents);
    if (!transfer && !after.size)
        return error_no_memory(error);
    if (!transfer || number >= transfer->parts)
        return error_set(error, SHOAL_ECONFLICT,
                         "no export is under way at \"%s\"; start again without after", token);

    pack_part(transfer, (uint32_t)number, pack_key(map, "data"));
    pack_uint(pack_key(map, "part"), number + 1);
    pack_uint(pack_key(map, "parts"), transfer->parts);
    if (number + 1 < transfer->parts) {
        snprintf(token, sizeof token, "%" PRIx64 "-%" PRIu64, transfer->id, number + 1);
        pack_string(pack_key(map, "next"), token);
    } else {
        pack_nil(pack_key(map, "next"));
        transfer_free(list, transfer);
    }
    return 0;
}

static int open_part(struct text part, struct part_head *head, struct text *payload,
                     struct error *error)
{
    uint64_t sum;
    if (!text_starts_with(part, text_of(MAGIC)))
        return error_set(error, SHOAL_EINVALID, "the data is not a part of a shoal export");
    if (part.size < sizeof *head + sizeof sum)
        return error_set(error, SHOAL_EINVALID, "the part is damaged: it is cut short");
    memcpy(head, part.data, sizeof *head);
    memcpy(&sum, part.data + part.size - sizeof sum, sizeof sum);
    *payload = (struct text){part.data + sizeof *head, part.size - sizeof *head - sizeof sum};
    if (sum != checksum(part.data, part.size - sizeof sum, 0))
        return error_set(error, SHOAL_EINVALID, "the part is damaged: its checksum is wrong");
    if (head->format != EXPORT_FORMAT)
        return error_set(error, SHOAL_EINVALID,
                         "the export has format %u, but this server reads format %d; upgrade it",
                         head->format, EXPORT_FORMAT);
    if (head->parts > MAX_PARTS || head->number >= head->parts || payload->size > PAYLOAD_BYTES)
        return error_set(error, SHOAL_ETOO_LARGE, "the export is larger than a session can be");
    return 0;
}

static int finish_import(const struct transfer *transfer, struct contents *out, struct error *error)
{
    int status = transfer->capture.head.failed ? -ENOMEM : capture_decode(&transfer->capture, out);
    if (status == -ENOMEM)
        return error_no_memory(error);
    if (status < 0)
        return error_set(error, SHOAL_EINVALID, "the export is damaged: it holds no sound session");
    return 0;
}

int transfer_import(struct transfer **list, struct text part, struct import_progress *progress,
                    struct contents *out, struct error *error)
{
    struct part_head head;
    struct text payload;
    if (open_part(part, &head, &payload, error) < 0)
        return error->code;
    struct transfer *transfer = find(*list, true, head.id);
    uint32_t due = transfer ? transfer->received : 0;
    if (head.number > due || (transfer && transfer->parts != head.parts))
        return error_set(error, SHOAL_ECONFLICT,
                         "this is part %u of %u, but part %u is due; send one export's parts in "
                         "order",
                         head.number + 1, head.parts, due + 1);
    if (!transfer && !(transfer = transfer_new(list, true)))
        return error_no_memory(error);
    transfer->id = head.id;
    transfer->parts = head.parts;
    if (head.number == due) { /* an earlier one is a retry */
        encode_bytes(&transfer->capture.head, payload.data, payload.size);
        transfer->received++;
    }

    *progress = (struct import_progress){transfer->received, transfer->parts};
    if (transfer->received < transfer->parts)
        return 0;
    int status = finish_import(transfer, out, error);
    transfer_free(list, transfer);
    return status;
}
