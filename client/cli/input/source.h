/* A file or pipe, read through a buffer, as bytes or as records. */
#ifndef SHOAL_CLI_INPUT_SOURCE_H
#define SHOAL_CLI_INPUT_SOURCE_H

#include <stdint.h>

#include "proto/text.h"

#define SOURCE_FOREVER INT64_MAX

/* A copy of this struct looks ahead without moving the original, until the next source_fill. */
struct source {
    const char *name; /* for messages */
    int fd;
    uint64_t file_size; /* 0 unless it is a regular file */
    uint64_t bytes_read;
    bool ended;

    char *buffer;
    size_t capacity;
    const char *at, *end; /* what is read and not yet taken; *end is a NUL */

    bool has_quotes; /* so that a line break may be inside a record */
    bool after_cr;
    uint64_t lines_taken;
};

/* A line, or several if a quoted cell spans them, without its line end. The byte that follows is
 * readable, and is a CR, LF or NUL. */
struct record {
    struct text text;
    uint64_t line; /* from 1 */
};

/* "-" is stdin. */
void source_open(struct source *source, const char *path);
void source_close(struct source *source);

static inline size_t source_size(const struct source *source)
{
    return (size_t)(source->end - source->at);
}

/* Reads once more, which may move the buffer. False at the end, or if nothing came in time. */
bool source_fill(struct source *source, int64_t deadline_ms);
/* Reads until `size` bytes are buffered. False if it could not. */
bool source_fill_to(struct source *source, size_t size, int64_t deadline_ms);

/* Takes `prefix` if the buffered bytes start with it. */
bool source_skip(struct source *source, const char *prefix);
/* Takes the next record if all of it is buffered. Lines end in LF, CRLF or CR. */
bool source_take_record(struct source *source, struct record *out);

#endif
