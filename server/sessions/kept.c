#include "sessions/kept.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

struct kept_buffer {
    atomic_size_t references;
    size_t capacity;
    char bytes[];
};

struct run_head {
    uint64_t first_row;
    uint32_t n;
    uint16_t type;
    uint16_t weighted;
};

struct kept kept_retain(struct kept kept)
{
    if (kept.buffer)
        kept.buffer->references++;
    kept.borrowed = true;
    return kept;
}

void kept_release(struct kept *kept)
{
    if (kept->buffer && --kept->buffer->references == 0)
        free(kept->buffer);
    *kept = (struct kept){0};
}

struct text kept_bytes(struct kept kept)
{
    return (struct text){kept.buffer ? kept.buffer->bytes : "", kept.size};
}

/* A buffer that others read cannot move, so it is left to them. */
static bool reserve(struct kept *kept, size_t more)
{
    struct kept old = *kept;
    if (old.buffer && !old.borrowed && more <= old.buffer->capacity - old.size)
        return true;
    bool shared = old.buffer && old.buffer->references > 1;
    size_t capacity = old.size + old.size / 2 + more;
    struct kept_buffer *buffer = realloc(shared ? NULL : old.buffer, sizeof *buffer + capacity);
    if (!buffer)
        return false;
    if (shared) {
        memcpy(buffer->bytes, old.buffer->bytes, old.size);
        kept_release(&old);
    }
    atomic_init(&buffer->references, 1);
    buffer->capacity = capacity;
    *kept = (struct kept){buffer, kept->size, false};
    return true;
}

static size_t weights_size(struct run_head head)
{
    return head.weighted ? head.n * sizeof(double) : 0;
}

static size_t run_size(struct run_head head, uint32_t dims)
{
    return sizeof head + weights_size(head) + ((size_t)head.n * dims * head.type + 7) / 8 * 8;
}

int kept_append(struct kept *kept, uint64_t first_row, struct rows rows, const void *weights)
{
    struct run_head head = {first_row, (uint32_t)rows.n, rows.type, weights != NULL};
    size_t size = run_size(head, rows.dims);
    if (!reserve(kept, size))
        return -ENOMEM;
    char *at = kept->buffer->bytes + kept->size;
    memset(at + size - 8, 0, 8);
    at = mempcpy(at, &head, sizeof head);
    if (weights)
        at = mempcpy(at, weights, weights_size(head));
    memcpy(at, rows.values, rows_bytes(rows));
    kept->size += size;
    return 0;
}

static struct rows rows_after(const char *run, struct run_head head, uint32_t dims)
{
    return (struct rows){run + sizeof head + weights_size(head), head.type, dims, head.n};
}

static bool is_sound(const char *run, size_t left, struct run_head head, uint32_t dims)
{
    if ((head.type != SCALAR_F32 && head.type != SCALAR_F64) || head.n == 0 || dims == 0 ||
        run_size(head, dims) > left)
        return false;
    struct rows weights = {run + sizeof head, SCALAR_F64, 1, head.weighted ? head.n : 0};
    for (size_t i = 0; i < weights.n; i++)
        if (!(rows_at(weights, i, 0) >= 0 && rows_at(weights, i, 0) <= ROWS_MAX_MAGNITUDE))
            return false;
    return rows_count_valid(rows_after(run, head, dims)) == head.n;
}

int kept_append_encoded(struct kept *kept, struct text bytes, uint32_t dims, uint64_t n_rows,
                        uint64_t shift)
{
    if (bytes.size > 0 && !reserve(kept, bytes.size))
        return -ENOMEM;
    for (uint64_t offset = 0, end_row = 0; offset < bytes.size;) {
        const char *run = bytes.data + offset;
        struct run_head head = {0};
        if (bytes.size - offset >= sizeof head)
            memcpy(&head, run, sizeof head);
        if (!is_sound(run, bytes.size - offset, head, dims) || head.first_row < end_row ||
            head.first_row > n_rows || head.n > n_rows - head.first_row)
            return -EBADMSG;
        kept_append(kept, head.first_row + shift, rows_after(run, head, dims),
                    head.weighted ? run + sizeof head : NULL);
        end_row = head.first_row + head.n;
        offset += run_size(head, dims);
    }
    return 0;
}

bool kept_next(struct kept kept, uint32_t dims, struct kept_cursor *cursor)
{
    if (cursor->offset >= kept.size)
        return false;
    const char *run = kept.buffer->bytes + cursor->offset;
    struct run_head head;
    memcpy(&head, run, sizeof head);
    cursor->offset += run_size(head, dims);
    cursor->first_row = head.first_row;
    cursor->run.rows = rows_after(run, head, dims);
    cursor->run.weights = head.weighted ? (const double *)(run + sizeof head) : NULL;
    return true;
}

int kept_list(struct kept kept, struct point_set *set)
{
    size_t n = 0;
    for (struct kept_cursor cursor = {0}; kept_next(kept, set->dims, &cursor);)
        n++;
    struct point_run *runs = calloc(n + 1, sizeof *runs);
    if (!runs)
        return -ENOMEM;
    set->runs = runs;
    set->n_runs = n;
    for (struct kept_cursor cursor = {0}; kept_next(kept, set->dims, &cursor);)
        *runs++ = cursor.run;
    return 0;
}
