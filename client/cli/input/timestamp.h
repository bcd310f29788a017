/* Dates and times as people write them: 2024-01-31T14:19:00.5+01:00, 31.01.2024 14:19,
 * Jan 31, 2024 2:19 PM, 2024/01/31 1419 UTC, 20240131T141900Z. */
#ifndef SHOAL_CLI_INPUT_TIMESTAMP_H
#define SHOAL_CLI_INPUT_TIMESTAMP_H

#include "proto/text.h"

enum date_order {
    ORDER_DMY,
    ORDER_MDY,
    ORDER_YMD,
    N_DATE_ORDERS,
};

struct timestamp {
    double wall_s; /* the Unix time at which a clock in UTC shows this */
    bool has_zone;
    int offset_s;
    bool needs_order; /* its form does not show the order of its date */
};

/* False unless all of `text` is a real date, with or without a time of day. */
bool timestamp_parse(const char *text, enum date_order order, struct timestamp *out);

/* Reads Z, UTC, +01:00, -0330 or GMT+1. */
bool timestamp_parse_offset(const char *text, int *offset_s);

#endif
