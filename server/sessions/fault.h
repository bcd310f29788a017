/* Why a row was rejected, in 32 bits: the reason above, a detail below. 0 is a good row. */
#ifndef SHOAL_SESSIONS_FAULT_H
#define SHOAL_SESSIONS_FAULT_H

#include "sessions/fields.h"

/* The values are stored. */
enum fault_reason {
    FAULT_NOT_A_POINT = 1,
    FAULT_WIDTH, /* detail: the row's width */
    FAULT_UNNAMED,
    FAULT_WEIGHT,
    FAULT_TIME,
    FAULT_FUTURE,
    FAULT_TOO_OLD,
    /* From here on, the detail is the dimension at fault. */
    FAULT_MISSING,
    FAULT_NOT_A_NUMBER,
    FAULT_NOT_FINITE,
    FAULT_MAGNITUDE,
    FAULT_RANGE,
    FAULT_REASONS,
};

#define FAULT_MAX_DETAIL 0xffffffU

static inline uint32_t fault_make(enum fault_reason reason, size_t detail)
{
    return (uint32_t)reason << 24 |
           (detail < FAULT_MAX_DETAIL ? (uint32_t)detail : FAULT_MAX_DETAIL);
}

static inline enum fault_reason fault_reason(uint32_t fault)
{
    return (enum fault_reason)(fault >> 24);
}

static inline uint32_t fault_detail(uint32_t fault)
{
    return fault & FAULT_MAX_DETAIL;
}

static inline bool fault_has_field(uint32_t fault)
{
    return fault_reason(fault) >= FAULT_MISSING;
}

/* The key under which `describe` counts it. */
const char *fault_reason_name(enum fault_reason reason);

struct fault_text {
    char text[320];
};

/* `width` is what rows should have had. */
struct fault_text fault_describe(uint32_t fault, const struct fields *fields, uint32_t width);

#endif
