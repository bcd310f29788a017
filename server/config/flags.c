/* The server's settings: each is a flag, and a key in the config file's [server] section. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/failure.h"
#include "base/words.h"
#include "config/config.h"
#include "engine/kernels/kernels.h"
#include "proto/address.h"

#define MAX_THREADS 1024

static int set_text(char **setting, const char *value, struct error *error)
{
    free(*setting);
    *setting = strdup(value);
    return *setting ? 0 : error_no_memory(error);
}

static int set_db(struct config *config, const char *value, struct error *error)
{
    return set_text(&config->db, value, error);
}

static int set_listen(struct config *config, const char *value, struct error *error)
{
    struct addrinfo *resolved;
    if (address_resolve(value, &resolved, error) < 0)
        return error->code;
    freeaddrinfo(resolved);
    return set_text(&config->listen, value, error);
}

static int set_threads(struct config *config, const char *value, struct error *error)
{
    char *end;
    long threads = strtol(value, &end, 10);
    if (*end || threads < 1 || threads > MAX_THREADS)
        return error_set(error, SHOAL_EINVALID, "\"%s\" is not a number from 1 to %d", value,
                         MAX_THREADS);
    config->threads = (unsigned)threads;
    return 0;
}

static int set_kernel(struct config *config, const char *value, struct error *error)
{
    (void)config;
    if (kernels_select(value))
        return 0;
    return error_set(error, SHOAL_EINVALID, "this build or this processor has no kernel \"%s\"",
                     value);
}

static const struct setting {
    const char *name, *value, *help;
    int (*set)(struct config *config, const char *value, struct error *error);
} settings[] = {
    {"db", "FILE", "the database (default: shoal.db in the state directory)", set_db},
    {"listen", "HOST:PORT", "for MessagePack-RPC (default: " ADDRESS_DEFAULT "; port 0: any)",
     set_listen},
    {"threads", "N", "worker threads (default: one for each core)", set_threads},
    {"kernel", "NAME", "avx512, avx2, neon or baseline (default: the best at hand)", set_kernel},
};

#define N_SETTINGS (sizeof settings / sizeof *settings)

int config_set(struct config *config, const char *name, const char *value, struct error *error)
{
    struct words known = {""};
    for (size_t i = 0; i < N_SETTINGS; i++) {
        if (strcmp(name, settings[i].name) == 0)
            return settings[i].set(config, value, error);
        words_add(&known, settings[i].name);
    }
    return error_set(error, SHOAL_EINVALID, "unknown setting \"%s\"; there are %s", name,
                     known.text);
}

static void print_flag(const char *name, const char *value, const char *help)
{
    printf("  --%s %-*s %s\n", name, 20 - (int)strlen(name), value, help);
}

static void print_help(void)
{
    puts("Usage: shoald [OPTION]...\nServes clustering sessions, until SIGTERM or SIGINT.\n");
    print_flag("config", "FILE", "an INI file with these settings, and session templates");
    for (size_t i = 0; i < N_SETTINGS; i++)
        print_flag(settings[i].name, settings[i].value, settings[i].help);
    puts("  --help, --version\n\n"
         "The state directory is $STATE_DIRECTORY, else $XDG_STATE_HOME/shoal or\n"
         "~/.local/state/shoal.");
}

struct flags {
    const char *file;
    const char *values[N_SETTINGS];
};

static int parse_flags(int argc, char **argv, struct flags *out, struct error *error)
{
    struct option known[N_SETTINGS + 4] = {
        [N_SETTINGS] = {"config", required_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
    };
    for (size_t i = 0; i < N_SETTINGS; i++)
        known[i] = (struct option){settings[i].name, required_argument, NULL, 's'};
    for (int flag, index; (flag = getopt_long(argc, argv, "h", known, &index)) != -1;) {
        switch (flag) {
        case 's':
            out->values[index] = optarg;
            break;
        case 'c':
            out->file = optarg;
            break;
        case 'h':
            print_help();
            return CONFIG_DONE;
        case 'v':
            puts("shoald " SHOAL_VERSION);
            return CONFIG_DONE;
        default: /* getopt has said what is wrong */
            return error_set(error, SHOAL_EINVALID, "see shoald --help");
        }
    }
    if (optind < argc)
        return error_set(error, SHOAL_EINVALID, "unexpected argument \"%s\"; see shoald --help",
                         argv[optind]);
    return 0;
}

int config_init(struct config *config, int argc, char **argv, struct error *error)
{
    *config = (struct config){.threads = uv_available_parallelism()};
    struct flags flags = {0};
    int status = parse_flags(argc, argv, &flags, error);
    if (status == 0)
        status = set_listen(config, ADDRESS_DEFAULT, error);
    if (status == 0 && flags.file)
        status = config_read_file(config, flags.file, error);
    for (size_t i = 0; status == 0 && i < N_SETTINGS; i++)
        if (flags.values[i] && (status = settings[i].set(config, flags.values[i], error)) < 0)
            error_format(error, status, "--%s: %s", settings[i].name, error->text);
    return status;
}

void config_fini(struct config *config)
{
    free(config->db);
    free(config->listen);
    templates_free(config->templates);
    while (config->telegraf_rules) {
        struct telegraf_rule *rule = config->telegraf_rules;
        config->telegraf_rules = rule->next;
        free(rule->pattern);
        free(rule->session);
        free(rule);
    }
}
