/* The table of command-line options. A new one needs a name here and a row in options.c. */
#ifndef SHOAL_CLI_OPTIONS_H
#define SHOAL_CLI_OPTIONS_H

#include <stdint.h>

#include "shoal/shoal.h"

enum option_id {
    OPTION_K,
    OPTION_METHOD,
    OPTION_CAPACITY,
    OPTION_FACILITY_COST,
    OPTION_SEED,
    OPTION_DIMS,
    OPTION_FIELDS,
    OPTION_MAX_AGE,
    OPTION_PREFIX,
    OPTION_AFTER,
    OPTION_LIMIT,
    OPTION_ASSIGN,
    OPTION_WEIGHTS,
    OPTION_COLUMNS,
    OPTION_EXCLUDE,
    OPTION_HEADER,
    OPTION_SEPARATOR,
    OPTION_DECIMAL,
    OPTION_MISSING,
    OPTION_ENCODING,
    OPTION_SERVER,
    OPTION_TIMEOUT,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    N_OPTIONS,
};

typedef uint64_t option_set;

#define WITH(name) ((option_set)1 << OPTION_##name)
#define WITH_SETTINGS (WITH(K) | WITH(METHOD) | WITH(CAPACITY) | WITH(FACILITY_COST) | WITH(SEED))
#define WITH_SHAPE (WITH(DIMS) | WITH(FIELDS))
#define WITH_FILE                                                                     \
    (WITH(COLUMNS) | WITH(EXCLUDE) | WITH(HEADER) | WITH(SEPARATOR) | WITH(DECIMAL) | \
     WITH(MISSING) | WITH(ENCODING))
#define WITH_GLOBAL (WITH(SERVER) | WITH(TIMEOUT) | WITH(JSON) | WITH(HELP) | WITH(VERSION))

static inline bool option_is_in(option_set set, enum option_id id)
{
    return set >> id & 1;
}

enum option_type {
    TAKES_NOTHING,
    TAKES_COUNT, /* from 1 */
    TAKES_WHOLE, /* from 0 */
    TAKES_AMOUNT,
    TAKES_TEXT,
    TAKES_LIST,
};

struct option_row {
    const char *name;
    char letter;
    enum option_type type;
    const char *placeholder;
    const char *key; /* in the protocol, if the server takes it as it is */
    const char *help;
};

extern const struct option_row option_table[N_OPTIONS];

static inline const char *option_dashes(const struct option_row *option)
{
    return option->name[1] ? "--" : "-";
}

#endif
