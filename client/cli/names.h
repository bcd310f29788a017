/* Lists of names, and finding the one that a user meant. */
#ifndef SHOAL_CLI_NAMES_H
#define SHOAL_CLI_NAMES_H

#include "proto/text.h"
#include "shoal/shoal.h"

/* Owns its strings. Starts zeroed. */
struct names {
    char **items;
    size_t n;
};

void names_add(struct names *names, struct text name);
void names_fini(struct names *names);

static inline struct shoal_names names_view(const struct names *names)
{
    return (struct shoal_names){(const char *const *)names->items, names->n};
}

/* Whether `word` is in a NULL-terminated list, in any letter case. */
bool is_one_of(struct text word, const char *const *words);

/* Start with only `typed` set, and offer it each candidate. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL while none is near */
    size_t edits;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
