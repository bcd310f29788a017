/* Lengths of time, such as 90s or 1h30m. */
#ifndef SHOAL_PROTO_DURATION_H
#define SHOAL_PROTO_DURATION_H

#include <stdbool.h>

struct duration_text {
    char text[32];
};

/* A bare number is seconds. */
bool duration_parse(const char *text, double *seconds);

/* In the largest unit that divides it. */
struct duration_text duration_exactly(double seconds);
/* In whole units, at least two of them. */
struct duration_text duration_roughly(double seconds);

#endif
