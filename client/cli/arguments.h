/* The command line, parsed. Options may stand anywhere in it. */
#ifndef SHOAL_CLI_ARGUMENTS_H
#define SHOAL_CLI_ARGUMENTS_H

#include "client/cli/names.h"
#include "client/cli/options.h"

struct arguments {
    const char *command;         /* NULL if there is none */
    const char *const *operands; /* ends with NULL */
    size_t n_operands;

    option_set given;
    struct shoal_value values[N_OPTIONS]; /* zero unless given */
    struct names lists[N_OPTIONS];        /* the items of those that are lists */
};

/* Exits on wrong usage. */
void arguments_parse(struct arguments *arguments, int argc, char **argv);
void arguments_fini(struct arguments *arguments);

/* A map of the given options that the server takes, kept in `entries`. */
struct shoal_value arguments_for_server(const struct arguments *arguments,
                                        struct shoal_entry entries[N_OPTIONS]);

static inline struct shoal_value text_value(const char *text)
{
    return (struct shoal_value){SHOAL_TEXT, strlen(text), .text = text};
}

#endif
