#include "net/http/print.h"

#include <stdarg.h>
#include <stdio.h>

void print_format(struct pack *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pack_extend(out, size);
    if (!text)
        return;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    out->size--;
}
