#ifndef SHOAL_PROTO_TEXT_H
#define SHOAL_PROTO_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Borrowed bytes, not terminated. */
struct text {
    const char *data;
    size_t size;
};

/* The arguments for "%.*s" in a message, cut short so that the rest of the message fits. */
#define TEXT_ARGS(text) (int)((text).size < 80 ? (text).size : 80), ((text).size ? (text).data : "")

static inline struct text text_of(const char *string)
{
    return (struct text){string, strlen(string)};
}

static inline bool text_equal(struct text a, struct text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool text_is(struct text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(struct text text, struct text prefix)
{
    return text.size >= prefix.size && text_equal((struct text){text.data, prefix.size}, prefix);
}

/* The size of the UTF-8 byte order mark that it starts with, or 0. */
static inline size_t text_bom_size(struct text text)
{
    const struct text bom = text_of("\xef\xbb\xbf");
    return text_starts_with(text, bom) ? bom.size : 0;
}

/* Whether it is UTF-8 without control characters. */
bool text_is_printable(struct text text);

/* Replaces control characters and bytes that are not UTF-8 with '?'. */
void text_make_printable(char *data, size_t size);

#endif
