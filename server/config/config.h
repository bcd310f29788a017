/* What the operator asks for, in flags and in the config file.
 * An int result is 0 or a negative code, with `error` filled in. */
#ifndef SHOAL_CONFIG_H
#define SHOAL_CONFIG_H

#include "sessions/sessions.h"

/* Names the session for Telegraf's measurements. A list. */
struct telegraf_rule {
    struct telegraf_rule *next;
    char *pattern; /* as for fnmatch */
    char *session; /* in which every '{' has its '}' */
};

#define HTTP_OFF "off"

struct config {
    char *db; /* NULL for the default */
    char *listen;
    char *http;            /* HOST:PORT, or HTTP_OFF */
    bool http_is_optional; /* nobody asked for that port, and another daemon may have it */
    char *http_hosts;      /* this and the next are lists with commas, or NULL */
    char *http_origins;
    size_t http_timeout; /* seconds */
    char *kernel;        /* NULL for the best */
    struct sessions_options sessions;
    size_t max_connections;
    /* Paths, or NULL. */
    char *tokens, *tls_cert, *tls_key, *tls_ca;
    bool insecure;
    /* Work to do in the place of serving. */
    char *backup, *restore;
    bool check;

    int argc; /* for a reload */
    char **argv;
    struct template *templates;
    struct telegraf_rule *telegraf_rules;
};

/* It has printed the help or the version, and there is nothing more to do. */
#define CONFIG_DONE 1

/* config_fini is owed either way. Errors: SHOAL_EINVALID for the flags, SHOAL_ESTORAGE for the
 * file. */
int config_init(struct config *config, int argc, char **argv, struct error *error);
void config_fini(struct config *config);

/* Sets what a flag of that name would. Errors: SHOAL_EINVALID, SHOAL_EBUSY. */
int config_set(struct config *config, const char *name, const char *value, struct error *error);

/* Errors: SHOAL_ESTORAGE, naming the file and line. */
int config_read_file(struct config *config, const char *path, struct error *error);

/* Sets `db` to the file in the state directory, and makes that directory. */
int config_default_db(struct config *config, struct error *error);

#endif
