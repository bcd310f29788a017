/* The server's settings: each is a flag, and a key in the config file's [server] section. */
#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "base/failure.h"
#include "base/words.h"
#include "config/config.h"
#include "proto/address.h"

#define MAX_THREADS 1024
#define MIN_MEMORY (32U << 20)
#define DEFAULT_MAX_SESSIONS 1000000
#define DEFAULT_MAX_CONNECTIONS 16384
#define DEFAULT_HTTP "127.0.0.1:7466"
#define DEFAULT_HTTP_TIMEOUT 30
#define MAX_TIMEOUT 86400

/* Each reads `value` into the member at `out`. */

static int set_text(void *out, const char *value, struct error *error)
{
    char **text = out;
    free(*text);
    *text = strdup(value);
    return *text ? 0 : error_no_memory(error);
}

static int set_address(void *out, const char *value, struct error *error)
{
    struct addrinfo *resolved;
    if (address_resolve(value, &resolved, error) < 0)
        return error->code;
    freeaddrinfo(resolved);
    return set_text(out, value, error);
}

static int set_address_or_off(void *out, const char *value, struct error *error)
{
    return (strcmp(value, HTTP_OFF) == 0 ? set_text : set_address)(out, value, error);
}

static int set_hosts(void *out, const char *value, struct error *error)
{
    if (strpbrk(value, ":/*"))
        return error_set(error, SHOAL_EINVALID,
                         "give whole names without ports, such as shoal.example.org");
    return set_text(out, value, error);
}

static int set_origins(void *out, const char *value, struct error *error)
{
    for (const char *at = value; *(at += strspn(at, ", ")); at += strcspn(at, ", ")) {
        int end = 0;
        (void)sscanf(at, "%*[a-z+-]://%*[^/*, ]%n", &end);
        if ((size_t)end != strcspn(at, ", "))
            return error_set(error, SHOAL_EINVALID,
                             "give whole origins without paths, such as http://localhost:5173");
    }
    return set_text(out, value, error);
}

static int set_flag(void *out, const char *value, struct error *error)
{
    *(bool *)out = strcmp(value, "true") == 0;
    if (*(bool *)out || strcmp(value, "false") == 0)
        return 0;
    return error_set(error, SHOAL_EINVALID, "\"%s\" is neither true nor false", value);
}

static int read_count(const char *value, long long most, size_t *out, struct error *error)
{
    char *end;
    long long count = strtoll(value, &end, 10);
    if (*end || count < 1 || count > most)
        return error_set(error, SHOAL_EINVALID, "\"%s\" is not a number from 1 to %lld", value,
                         most);
    *out = (size_t)count;
    return 0;
}

static int set_count(void *out, const char *value, struct error *error)
{
    return read_count(value, INT32_MAX, out, error);
}

static int set_timeout(void *out, const char *value, struct error *error)
{
    return read_count(value, MAX_TIMEOUT, out, error);
}

static int set_threads(void *out, const char *value, struct error *error)
{
    size_t threads = 0;
    int status = read_count(value, MAX_THREADS, &threads, error);
    *(unsigned *)out = (unsigned)threads;
    return status;
}

static int set_bytes(void *out, const char *value, struct error *error)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double bytes = strtod(value, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += 1 + (unit[1] == 'i');
    }
    if ((*unit && strcasecmp(unit, "B") != 0) || !(bytes >= MIN_MEMORY && bytes < 0x1p60))
        return error_set(error, SHOAL_EINVALID, "\"%s\" is not a size of at least 32M, such as 2G",
                         value);
    *(size_t *)out = (size_t)bytes;
    return 0;
}

#define AT(member) offsetof(struct config, member)

static const struct setting {
    const char *name;
    const char *value; /* NULL for a flag that takes none */
    int (*set)(void *out, const char *value, struct error *error);
    size_t offset;
    const char *help;
} settings[] = {
    {"db", "FILE", set_text, AT(db), "the database (default: shoal.db in the state directory)"},
    {"listen", "HOST:PORT", set_address, AT(listen),
     "for MessagePack-RPC (default: " ADDRESS_DEFAULT "; port 0: any)"},
    {"http", "HOST:PORT|off", set_address_or_off, AT(http),
     "for HTTP and the dashboard (default: " DEFAULT_HTTP ")"},
    {"http-hosts", "NAMES", set_hosts, AT(http_hosts), "that HTTP answers to, beside localhost"},
    {"http-origins", "URLS", set_origins, AT(http_origins), "of other sites whose pages may call"},
    {"http-timeout", "SECONDS", set_timeout, AT(http_timeout),
     "for a slow or idle HTTP client (default: 30)"},
    {"threads", "N", set_threads, AT(sessions.workers), "workers (default: one for each core)"},
    {"kernel", "NAME", set_text, AT(kernel), "avx512, avx2, neon or baseline (default: the best)"},
    {"tokens", "FILE", set_text, AT(tokens), "who may do what: lines of ROLE TOKEN [SESSION]"},
    {"tls-cert", "FILE", set_text, AT(tls_cert), "the server's certificate chain, in PEM"},
    {"tls-key", "FILE", set_text, AT(tls_key), "its private key"},
    {"tls-ca", "FILE", set_text, AT(tls_ca), "the authority for clients' certificates"},
    {"insecure", NULL, set_flag, AT(insecure), "listen off loopback without tokens or TLS"},
    {"max-memory", "SIZE", set_bytes, AT(sessions.max_memory),
     "such as 512M (default: half of the machine's)"},
    {"max-sessions", "N", set_count, AT(sessions.max_sessions), "(default: 1000000)"},
    {"max-connections", "N", set_count, AT(max_connections), "on each port (default: 16384)"},
    /* Flags only. */
    {"backup", "FILE", set_text, AT(backup),
     "copy the database, even while it is served, and exit"},
    {"restore", "FILE", set_text, AT(restore), "replace the database with a backup, and exit"},
    {"check", NULL, set_flag, AT(check), "check the database and every session, and exit"},
};

#define N_SETTINGS (sizeof settings / sizeof *settings)
#define N_FILE_SETTINGS (N_SETTINGS - 3)

static int apply(struct config *config, const struct setting *setting, const char *value,
                 struct error *error)
{
    return setting->set((char *)config + setting->offset, value, error);
}

int config_set(struct config *config, const char *name, const char *value, struct error *error)
{
    struct words known = {""};
    for (size_t i = 0; i < N_FILE_SETTINGS; i++) {
        if (strcmp(name, settings[i].name) == 0)
            return apply(config, &settings[i], value, error);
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
        print_flag(settings[i].name, settings[i].value ? settings[i].value : "", settings[i].help);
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
        known[i] = (struct option){settings[i].name,
                                   settings[i].value ? required_argument : no_argument, NULL, 's'};
    optind = 0; /* a reload parses them again */
    for (int flag, index; (flag = getopt_long(argc, argv, "h", known, &index)) != -1;) {
        switch (flag) {
        case 's':
            out->values[index] = optarg ? optarg : "true";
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
    *config = (struct config){
        .sessions.workers = uv_available_parallelism(),
        .sessions.max_sessions = DEFAULT_MAX_SESSIONS,
        .sessions.max_memory = uv_get_total_memory() / 2,
        .max_connections = DEFAULT_MAX_CONNECTIONS,
        .http_timeout = DEFAULT_HTTP_TIMEOUT,
        .argc = argc,
        .argv = argv,
    };
    struct flags flags = {0};
    int status = parse_flags(argc, argv, &flags, error);
    if (status == 0 && flags.file)
        status = config_read_file(config, flags.file, error);
    for (size_t i = 0; status == 0 && i < N_SETTINGS; i++)
        if (flags.values[i] && (status = apply(config, &settings[i], flags.values[i], error)) < 0)
            error_format(error, status, "--%s: %s", settings[i].name, error->text);

    config->http_is_optional = config->listen && !config->http;
    if (status == 0 && !config->listen)
        status = set_text(&config->listen, ADDRESS_DEFAULT, error);
    if (status == 0 && !config->http)
        status = set_text(&config->http, DEFAULT_HTTP, error);
    return status;
}

void config_fini(struct config *config)
{
    for (size_t i = 0; i < N_SETTINGS; i++)
        if (settings[i].set == set_text || settings[i].set == set_address)
            free(*(char **)((char *)config + settings[i].offset));
    free(config->http);
    free(config->http_hosts);
    free(config->http_origins);
    templates_free(config->templates);
    while (config->telegraf_rules) {
        struct telegraf_rule *rule = config->telegraf_rules;
        config->telegraf_rules = rule->next;
        free(rule->pattern);
        free(rule->session);
        free(rule);
    }
}
