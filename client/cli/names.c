#include "client/cli/names.h"

#include <ctype.h>
#include <strings.h>
#include <sys/param.h>

#include "client/cli/memory.h"
#include "proto/limits.h"

void names_add(struct names *names, struct text name)
{
    names->items = reallocate(names->items, names->n + 1, sizeof *names->items);
    names->items[names->n++] = must(strndup(name.data, name.size));
}

void names_fini(struct names *names)
{
    for (size_t i = 0; i < names->n; i++)
        free(names->items[i]);
    free(names->items);
    *names = (struct names){0};
}

bool is_one_of(struct text word, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == word.size && strncasecmp(*words, word.data, word.size) == 0)
            return true;
    return false;
}

/* Levenshtein's distance, ignoring letter case. */
static size_t count_edits(const char *a, const char *b)
{
    size_t n = strnlen(b, LIMIT_NAME_BYTES);
    size_t row[LIMIT_NAME_BYTES + 1];
    for (size_t j = 0; j <= n; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= n; j++) {
            size_t replacing = diagonal + (tolower((uint8_t)*a) != tolower((uint8_t)b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replacing, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[n];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t edits = count_edits(suggestion->typed, candidate);
    size_t allowed = MIN(3, strlen(suggestion->typed) / 2);
    if (edits <= allowed && (!suggestion->best || edits < suggestion->edits)) {
        suggestion->best = candidate;
        suggestion->edits = edits;
    }
}
