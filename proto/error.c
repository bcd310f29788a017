#include "proto/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "proto/text.h"

static const char *const names[] = {
    [0] = "ok",
    [-SHOAL_EINVALID] = "invalid",
    [-SHOAL_EUNKNOWN_METHOD] = "unknown_method",
    [-SHOAL_ENO_SESSION] = "no_session",
    [-SHOAL_ECONFLICT] = "conflict",
    [-SHOAL_EEMPTY] = "empty",
    [-SHOAL_ETOO_LARGE] = "too_large",
    [-SHOAL_EUNAUTHORIZED] = "unauthorized",
    [-SHOAL_EFORBIDDEN] = "forbidden",
    [-SHOAL_ECANCELLED] = "cancelled",
    [-SHOAL_EBUSY] = "busy",
    [-SHOAL_ESTORAGE] = "storage",
    [-SHOAL_ECONNECTION] = "connection",
    [-SHOAL_ETIMEOUT] = "timeout",
    [-SHOAL_EPROTOCOL] = "protocol",
    [-SHOAL_ENOMEM] = "no_memory",
};

#define N_NAMES ((int)(sizeof names / sizeof *names))

const char *shoal_code_name(int code)
{
    return code <= 0 && code > -N_NAMES ? names[-code] : "unknown";
}

void error_format(struct error *error, int code, const char *format, ...)
{
    /* The arguments may include the error's own earlier text. */
    char text[ERROR_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text, strlen(text));
    memcpy(error->text, text, sizeof text);
    error->code = code;
}

int error_code_parse(const char *text, size_t length)
{
    const char *colon = memchr(text, ':', length);
    for (int i = 1; colon && i < N_NAMES; i++)
        if (text_is((struct text){text, (size_t)(colon - text)}, names[i]))
            return -i;
    return SHOAL_EPROTOCOL;
}
