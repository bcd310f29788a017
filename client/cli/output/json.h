/* Prints JSON to stdout. jansson would print 0.1 as 0.10000000000000001, and has no uint64. */
#ifndef SHOAL_CLI_OUTPUT_JSON_H
#define SHOAL_CLI_OUTPUT_JSON_H

#include <stdio.h>

#include "shoal/shoal.h"

/* In ASCII, so that no text can act on a terminal. */
void print_json(const struct shoal_value *value);
void print_json_text(const char *text);
/* The caller frees it. */
char *json_quote(const char *text);
void print_json_names(struct shoal_names names);

/* With just enough digits to read back exactly; null unless it is finite. */
void print_json_number(FILE *file, double number);

#endif
