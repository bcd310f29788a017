#include "net/inbound.h"

#include <stdlib.h>

#include "net/telegraf.h"
#include "proto/message.h"

#define LARGE_FRAME_BYTES (48U << 10)
/* Read past a large frame's data: enough for its options, and to learn the size of the next. */
#define LOOKAHEAD_BYTES 1024

static size_t unread(const struct inbound *inbound)
{
    return inbound->end - inbound->start;
}

void inbound_fini(struct inbound *inbound)
{
    if (!inbound->shared)
        free(inbound->data);
    *inbound = (struct inbound){0};
}

/* Moves the unread bytes to the start of `data`. Returns the old buffer, if it was not shared. */
static char *move_to(struct inbound *inbound, char *data, size_t capacity, bool shared)
{
    char *old = inbound->shared ? NULL : inbound->data;
    size_t size = unread(inbound);
    if (size > 0)
        memmove(data, inbound->data + inbound->start, size);
    *inbound = (struct inbound){data, 0, size, capacity, shared, inbound->scanner};
    return old;
}

/* The same, to a buffer that just fits. False if memory runs out. */
static bool move_out(struct inbound *inbound, char **old)
{
    size_t size = unread(inbound);
    char *data = size > 0 ? malloc(size) : NULL;
    if (size > 0 && !data)
        return false;
    *old = move_to(inbound, data, size, false);
    return true;
}

char *inbound_space(struct inbound *inbound, char *shared, size_t *size)
{
    size_t have = unread(inbound);
    size_t need = inbound->scanner.size > have ? inbound->scanner.size : have + 1;
    if (need < LARGE_FRAME_BYTES) {
        free(move_to(inbound, shared, INBOUND_SHARED_BYTES, true));
    } else if (need > inbound->capacity - inbound->start) {
        /* What a header claims costs only address space, until the bytes arrive. */
        size_t capacity = (need > 2 * have ? need : 2 * have) + LOOKAHEAD_BYTES;
        char *data = malloc(capacity);
        if (!data)
            return NULL;
        free(move_to(inbound, data, capacity, false));
    }
    *size = inbound->capacity - inbound->end;
    return inbound->data + inbound->end;
}

enum frame_status inbound_next(struct inbound *inbound, struct frame_limits limits,
                               struct text *frame, char **buffer)
{
    if (unread(inbound) == 0)
        return FRAME_PARTIAL;
    const char *data = inbound->data + inbound->start;
    if (!message_may_start_with(*data) && !telegraf_may_start_with(*data))
        return FRAME_MALFORMED;
    enum frame_status status = frame_scan(&inbound->scanner, limits, data, unread(inbound));
    if (status != FRAME_COMPLETE)
        return status;

    *frame = (struct text){data, inbound->scanner.size};
    *buffer = NULL;
    inbound->start += frame->size;
    inbound->scanner = (struct frame_scanner){0};
    if (!inbound->shared && frame->size >= LARGE_FRAME_BYTES && frame->size >= unread(inbound))
        move_out(inbound, buffer);
    return FRAME_COMPLETE;
}

bool inbound_put_aside(struct inbound *inbound)
{
    char *old = NULL;
    bool done = (!inbound->shared && unread(inbound) > 0) || move_out(inbound, &old);
    free(old);
    return done;
}
