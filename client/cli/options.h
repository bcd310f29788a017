/* The table of command-line options. A new one needs a name here and a row in options.c. */
#ifndef SHOAL_CLI_OPTIONS_H
#define SHOAL_CLI_OPTIONS_H

#include <stdint.h>

#include "shoal/shoal.h"

enum option_id {
    OPTION_K,
    OPTION_SCALE,
    OPTION_RANGES,
    OPTION_HALF_LIFE,
    OPTION_PIN_AFTER,
    OPTION_NAMES,
    OPTION_EXPIRE,
    OPTION_OBJECTIVE,
    OPTION_METHOD,
    OPTION_KEEP,
    OPTION_CAPACITY,
    OPTION_SEED,
    OPTION_FACILITY_COST,
    OPTION_SITES,
    OPTION_SITE_COSTS,
    OPTION_CONSTANTS,
    OPTION_BETA,
    OPTION_GAMMA,
    OPTION_DIMS,
    OPTION_FIELDS,
    OPTION_ON,
    OPTION_REFINE,
    OPTION_EXAMPLES,
    OPTION_MAX_AGE,
    OPTION_ASSIGN,
    OPTION_TOP,
    OPTION_EXPLAIN,
    OPTION_PREFIX,
    OPTION_SORT,
    OPTION_REVERSE,
    OPTION_SCORE,
    OPTION_SILENCE,
    OPTION_AFTER,
    OPTION_START,
    OPTION_LIMIT,
    OPTION_REPLACE,
    OPTION_BY,
    OPTION_WEIGHTS,
    OPTION_TIME_COLUMN,
    OPTION_TIME_ZONE,
    OPTION_DATE_ORDER,
    OPTION_TIME_UNIT,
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
_Static_assert(N_OPTIONS <= 64, "an option_set has a bit for each");

#define WITH(name) ((option_set)1 << OPTION_##name)
#define WITH_MEANING (WITH(K) | WITH(SCALE) | WITH(RANGES) | WITH(HALF_LIFE) | WITH(OBJECTIVE))
#define WITH_METHOD                                                                                \
    (WITH(METHOD) | WITH(CAPACITY) | WITH(SEED) | WITH(KEEP) | WITH(FACILITY_COST) | WITH(SITES) | \
     WITH(SITE_COSTS) | WITH(CONSTANTS) | WITH(BETA) | WITH(GAMMA))
#define WITH_LIFE (WITH(PIN_AFTER) | WITH(NAMES) | WITH(EXPIRE))
#define WITH_SETTINGS (WITH_MEANING | WITH_METHOD | WITH_LIFE | WITH_SHAPE)
#define WITH_SOLVE (WITH(K) | WITH(OBJECTIVE) | WITH(ON) | WITH(REFINE) | WITH(MAX_AGE))
#define WITH_DETAILS (WITH(TOP) | WITH(EXPLAIN))
#define WITH_TIME (WITH(TIME_COLUMN) | WITH(TIME_ZONE) | WITH(DATE_ORDER) | WITH(TIME_UNIT))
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
    TAKES_DURATION,
    TAKES_TEXT,
    TAKES_CHOICE, /* of the words in its placeholder, such as "dmy|mdy" */
    /* Lists, which add up if the option is repeated. */
    TAKES_LIST,
    TAKES_SCALE,
    TAKES_RANGES,
    TAKES_NAMES,
};

struct option_row {
    const char *name;
    char letter;
    enum option_type type;
    const char *placeholder;
    const char *key; /* in the protocol, if the server takes it as it is */
    const char *help;
    const char *word; /* also taken: "never" and "none" stand for nil, and any other for itself */
};

extern const struct option_row option_table[N_OPTIONS];

static inline const char *option_dashes(const struct option_row *option)
{
    return option->name[1] ? "--" : "-";
}

#endif
