#include "proto/text.h"

#include <stdint.h>
#include <unistr.h>

/* The size of the printable character at `data`, or 0. */
static size_t printable_size(const char *data, size_t left)
{
    if (*data >= ' ' && *data <= '~')
        return 1;
    ucs4_t character;
    int size = u8_mbtoucr(&character, (const uint8_t *)data, left);
    return size > 0 && character >= 0xa0 ? (size_t)size : 0;
}

bool text_is_printable(struct text text)
{
    for (size_t at = 0, size; at < text.size; at += size) {
        size = printable_size(text.data + at, text.size - at);
        if (size == 0)
            return false;
    }
    return true;
}

void text_make_printable(char *data, size_t size)
{
    for (size_t at = 0; at < size;) {
        size_t step = printable_size(data + at, size - at);
        if (step == 0)
            data[at++] = '?';
        at += step;
    }
}
