#ifndef SHOAL_PROTO_ERROR_H
#define SHOAL_PROTO_ERROR_H

#include <stddef.h>

#include "shoal/error.h"

#define ERROR_TEXT_SIZE 400

struct error {
    int code;                   /* 0 or an enum shoal_code */
    char text[ERROR_TEXT_SIZE]; /* what is wrong and how to mend it */
};

void error_format(struct error *error, int code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fills in `error` and yields `code`: `return error_set(error, SHOAL_EINVALID, "...");` */
#define error_set(error, code, ...) (error_format((error), (code), __VA_ARGS__), (code))

/* The code that a wire error, "code: text", starts with; SHOAL_EPROTOCOL if none. */
int error_code_parse(const char *text, size_t length);

#endif
