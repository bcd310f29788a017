/* The command line, parsed. Options may stand anywhere in it. */
#ifndef SHOAL_CLI_ARGUMENTS_H
#define SHOAL_CLI_ARGUMENTS_H

#include "client/cli/memory.h"
#include "client/cli/names.h"
#include "client/cli/options.h"
#include "client/cli/values.h"

struct arguments {
    const char *command;         /* NULL if there is none */
    const char *const *operands; /* ends with NULL */
    size_t n_operands;

    option_set given;
    struct shoal_value values[N_OPTIONS]; /* zero unless given */
    struct names lists[N_OPTIONS];        /* the items of those that are lists */
    struct pool pool;
};

/* Exits on wrong usage. */
void arguments_parse(struct arguments *arguments, int argc, char **argv);
void arguments_fini(struct arguments *arguments);

static inline bool arguments_have(const struct arguments *arguments, option_set any)
{
    return (arguments->given & any) != 0;
}

/* The options of one call. */
struct server_options {
    struct shoal_entry entries[N_OPTIONS];
    size_t n;
};

static inline void server_options_add(struct server_options *options, const char *key,
                                      struct shoal_value value)
{
    options->entries[options->n++] = (struct shoal_entry){key, value};
}

/* Those of the `wanted` options that were given, and that the server takes as they are. */
void arguments_for_server(const struct arguments *arguments, option_set wanted,
                          struct server_options *out);

#endif
