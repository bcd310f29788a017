/* Reads a map of options against the table. A command names the set that it takes, and handlers
 * read values that have been checked already. */
#ifndef SHOAL_SESSIONS_OPTIONS_H
#define SHOAL_SESSIONS_OPTIONS_H

#include "proto/error.h"
#include "proto/pack.h"
#include "proto/value.h"
#include "sessions/option_table.h"

/* Values borrowed from a decoded map. Only the masks need start values. */
struct options {
    uint64_t given;
    uint64_t nil; /* named, but with nil for a value */
    const msgpack_object *values[OPTION_COUNT];
};

/* `map` may be NULL. A nil value counts as not given. Errors: SHOAL_EINVALID. */
int options_parse(const msgpack_object *map, uint64_t allowed, struct options *out,
                  struct error *error);

/* Writes the options as a map, in the one encoding that equal values share. */
void options_pack(const struct options *options, struct pack *pack);

const char *option_name(enum option_id option);
/* Errors: SHOAL_EINVALID, with the options that there are. */
int option_find(struct text name, uint64_t allowed, enum option_id *out, struct error *error);

/* Writes the value that `text` spells, unchecked. Lists have commas, and seconds may have units,
 * as in 1h30m. */
void option_pack_typed(enum option_id option, const char *text, struct pack *pack);

/* NULL if it was not given. */
static inline const msgpack_object *option_get(const struct options *options, enum option_id option)
{
    return options->given & OPTION_BIT(option) ? options->values[option] : NULL;
}

static inline void option_set(struct options *options, enum option_id option,
                              const msgpack_object *value)
{
    options->given |= OPTION_BIT(option);
    options->values[option] = value;
}

bool option_flag(const struct options *options, enum option_id option);
uint64_t option_uint(const struct options *options, enum option_id option, uint64_t fallback);
double option_number(const struct options *options, enum option_id option, double fallback);
/* Empty if it was not given. */
struct text option_text(const struct options *options, enum option_id option);
/* The position of the value among the option's choices. */
unsigned option_choice(const struct options *options, enum option_id option, unsigned fallback);
const char *option_choice_name(enum option_id option, unsigned choice);

/* The rule for the names of sessions, fields and producers. */
bool name_is_valid(struct text name);
#define NAME_RULE "1 to 200 bytes of UTF-8 without control characters"

#endif
