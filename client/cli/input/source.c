#include "client/cli/input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client/cli/memory.h"
#include "client/lib/clock.h"

#define READ_BYTES (256U << 10)
#define LONGEST_LINE_BYTES (16U << 20)
#define LONGEST_QUOTE_BYTES (128U << 10) /* past this, a quote was left open by mistake */

void source_open(struct source *source, const char *path)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *source = (struct source){
        .name = is_stdin ? "stdin" : path,
        .fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
        .at = "",
    };
    source->end = source->at;
    struct stat status;
    if (source->fd < 0 || fstat(source->fd, &status) != 0)
        fail("cannot open %s: %s", source->name, strerror(errno));
    if (S_ISREG(status.st_mode))
        source->file_size = (uint64_t)status.st_size;
    if (S_ISFIFO(status.st_mode))
        fcntl(source->fd, F_SETPIPE_SZ, READ_BYTES);
}

void source_close(struct source *source)
{
    close(source->fd);
    free(source->buffer);
}

static char *make_room(struct source *source)
{
    size_t size = source_size(source);
    if (size && source->at != source->buffer)
        memmove(source->buffer, source->at, size);
    if (source->capacity <= size + READ_BYTES) {
        source->capacity = 2 * (size + READ_BYTES);
        source->buffer = reallocate(source->buffer, source->capacity, 1);
    }
    source->at = source->buffer;
    return source->buffer + size;
}

bool source_fill(struct source *source, int64_t deadline_ms)
{
    struct pollfd wanted = {.fd = source->fd, .events = POLLIN};
    if (source->ended || poll(&wanted, 1, clock_left_ms(deadline_ms)) <= 0)
        return false;
    char *room = make_room(source);
    ssize_t size = read(source->fd, room, READ_BYTES);
    if (size < 0)
        fail("cannot read %s: %s", source->name, strerror(errno));
    room[size] = '\0';
    source->end = room + size;
    source->bytes_read += (size_t)size;
    source->ended = size == 0;
    return size > 0;
}

bool source_fill_to(struct source *source, size_t size, int64_t deadline_ms)
{
    while (source_size(source) < size)
        if (!source_fill(source, deadline_ms))
            return false;
    return true;
}

bool source_skip(struct source *source, const char *prefix)
{
    bool found = strncmp(source->at, prefix, strlen(prefix)) == 0;
    if (found)
        source->at += strlen(prefix);
    return found;
}

/* The first of `stops` from `at`, or the end of the buffer. */
static const char *find(const struct source *source, const char *at, const char *stops)
{
    at += strcspn(at, stops);
    while (*at == '\0' && at < source->end)
        at += 1 + strcspn(at + 1, stops);
    return at;
}

/* Where the quoted cell that opens at `quote` ends; NULL if that is not read yet. */
static const char *skip_quoted(const struct source *source, const char *quote, uint64_t *breaks)
{
    uint64_t n = 0;
    for (const char *at = quote + 1; at - quote < LONGEST_QUOTE_BYTES; at++) {
        at = find(source, at, "\"\r\n");
        if (at == source->end)
            return source->ended ? quote + 1 : NULL;
        if (*at != '"') {
            n += *at == '\n' || at[1] != '\n';
        } else if (*++at != '"') {
            /* A quote that runs into more text opens a later cell: ours was never closed. */
            if (!strchr(",;\t| \r\n", *at))
                break;
            *breaks += n;
            return at;
        }
    }
    return quote + 1;
}

static const char *find_record_end(const struct source *source, uint64_t *breaks)
{
    for (const char *at = source->at; at;) {
        at = find(source, at, source->has_quotes ? "\"\r\n" : "\r\n");
        if (*at != '"')
            return at < source->end || source->ended ? at : NULL;
        bool opens_cell = at == source->at || strchr(",;\t| ", at[-1]);
        at = opens_cell ? skip_quoted(source, at, breaks) : at + 1;
    }
    return NULL;
}

bool source_take_record(struct source *source, struct record *out)
{
    if (source->after_cr && source_size(source)) {
        source->at += *source->at == '\n';
        source->after_cr = false;
    }
    uint64_t breaks = 0;
    const char *end = source_size(source) ? find_record_end(source, &breaks) : NULL;
    if (!end && source_size(source) > LONGEST_LINE_BYTES)
        fail("%s: line %" PRIu64 " is over %u MiB long; expected one row a line", source->name,
             source->lines_taken + 1, LONGEST_LINE_BYTES >> 20);
    if (!end)
        return false;
    *out = (struct record){{source->at, (size_t)(end - source->at)}, source->lines_taken + 1};
    source->lines_taken += 1 + breaks;
    source->after_cr = *end == '\r';
    source->at = end + (end < source->end);
    return true;
}
