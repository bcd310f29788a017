/* Every option of every command, with its type, its limits and a line of help. */
#ifndef SHOAL_SESSIONS_OPTION_TABLE_H
#define SHOAL_SESSIONS_OPTION_TABLE_H

#include <stdint.h>

enum option_id {
    /* Of a session. */
    OPTION_DIMS,
    OPTION_FIELDS,
    OPTION_METHOD,
    OPTION_OBJECTIVE,
    OPTION_K,
    OPTION_CAPACITY,
    OPTION_SEED,
    OPTION_SCALE,
    OPTION_RANGES,
    OPTION_HALF_LIFE,
    OPTION_KEEP,
    OPTION_PIN_AFTER,
    OPTION_EXPIRE,
    OPTION_NAMES,
    OPTION_FACILITY_COST,
    OPTION_SITES,
    OPTION_SITE_COSTS,
    OPTION_CONSTANTS,
    OPTION_BETA,
    OPTION_GAMMA,
    /* Of a call. */
    OPTION_WEIGHTS,
    OPTION_TIME,
    OPTION_PRODUCER,
    OPTION_SEQ,
    OPTION_ASSIGN,
    OPTION_ON,
    OPTION_REFINE,
    OPTION_EXAMPLES,
    OPTION_TOP,
    OPTION_EXPLAIN,
    OPTION_MAX_AGE,
    OPTION_PACKED,
    OPTION_PROGRESS,
    OPTION_PREFIX,
    OPTION_SORT,
    OPTION_REVERSE,
    OPTION_AFTER,
    OPTION_START,
    OPTION_LIMIT,
    OPTION_REPLACE,
    OPTION_SCORE,
    OPTION_SILENCE,
    OPTION_AFTER_EVENT,
    OPTION_COUNT,
};

/* Sets of options are bit masks: OPT(K) | OPT(SEED). */
#define OPTION_BIT(option) (UINT64_C(1) << (option))
#define OPT(name) OPTION_BIT(OPTION_##name)
#define SESSION_OPTIONS (OPT(WEIGHTS) - 1)

/* The choices that the engine and the store have no names for. */
enum {
    KEEP_SUMMARY,
    KEEP_POINTS,
};
enum {
    ON_SUMMARY,
    ON_KEPT,
};
enum {
    CONSTANTS_PRACTICAL,
    CONSTANTS_PROOF,
};
enum {
    REFINE_NONE,
    REFINE_BALL,
};

enum option_type {
    OPTION_TYPE_FLAG,
    OPTION_TYPE_INTEGER,
    OPTION_TYPE_NUMBER,
    OPTION_TYPE_SECONDS, /* a number, which as text may have a unit */
    OPTION_TYPE_CHOICE,
    OPTION_TYPE_TEXT,
    OPTION_TYPE_NAME,
    OPTION_TYPE_NAMES,
    OPTION_TYPE_OTHER, /* checked where it is used, since it has to fit the points or the session */
};

struct option_spec {
    const char *name;
    enum option_type type;
    const char *help;
    double min, max;            /* of a number, or of a list's length */
    const char *const *choices; /* ends in NULL; words that any type may take beside its own */
};

#define OPTION_UNBOUNDED 0x1p64

extern const struct option_spec option_specs[OPTION_COUNT];

#endif
