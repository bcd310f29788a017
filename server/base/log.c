#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "proto/text.h"

void log_line(const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_printable(line, strlen(line));
    fprintf(stderr, "shoald: %s\n", line);
}
