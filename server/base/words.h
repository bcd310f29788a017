#ifndef SHOAL_BASE_WORDS_H
#define SHOAL_BASE_WORDS_H

#include <stdio.h>
#include <string.h>

/* A list for a message, cut off where it no longer fits. Starts empty. */
struct words {
    char text[280];
};

static inline void words_add(struct words *words, const char *word)
{
    size_t used = strlen(words->text);
    snprintf(words->text + used, sizeof words->text - used, "%s%s", used ? ", " : "", word);
}

#endif
