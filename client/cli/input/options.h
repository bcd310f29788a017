#ifndef SHOAL_CLI_INPUT_OPTIONS_H
#define SHOAL_CLI_INPUT_OPTIONS_H

#include "client/cli/names.h"

/* What is known of a file before it is read. Zero leaves a choice to its contents. */
struct input_options {
    const char *path;

    /* From the command line. */
    struct shoal_names columns, excluded;
    const char *weights, *by;
    struct shoal_names time_columns;
    const char *time_zone, *date_order, *time_unit;
    char separator, decimal;
    bool has_header_line;
    uint64_t header_line; /* 0 for no header */
    const char *encoding;
    struct shoal_names missing;

    /* From the session. */
    struct shoal_names fields;
    size_t dims;

    bool keeps_text; /* of each row, to write it back */
    size_t max_batch_rows;
};

#endif
