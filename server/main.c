/* shoald: reads its flags, opens the database and runs the loop. */
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

#include "base/log.h"
#include "engine/kernels/kernels.h"
#include "net/loop.h"
#include "proto/address.h"

#define EXIT_USAGE 2
#define MAX_THREADS 1024

static const char usage[] =
    "Usage: shoald [OPTION]...\n"
    "Serves clustering sessions over MessagePack-RPC, until SIGTERM or SIGINT.\n"
    "\n"
    "  --db FILE           the database (default: shoal.db in $STATE_DIRECTORY,\n"
    "                      else in $XDG_STATE_HOME/shoal or ~/.local/state/shoal)\n"
    "  --listen HOST:PORT  where clients connect (default: " ADDRESS_DEFAULT ";\n"
    "                      port 0 takes a free one)\n"
    "  --threads N         worker threads (default: one for each core)\n"
    "  --kernel NAME       avx512, avx2, neon or baseline (default: the best at hand)\n"
    "  --help, --version\n";

struct flags {
    struct loop_options loop;
    unsigned threads;
};

static _Noreturn void refuse_usage(const char *problem, const char *argument)
{
    if (problem)
        log_line("%s: \"%s\"", problem, argument);
    fputs("Try 'shoald --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static unsigned parse_threads(const char *text)
{
    char *end;
    long threads = strtol(text, &end, 10);
    if (*end || threads < 1 || threads > MAX_THREADS)
        refuse_usage("--threads takes a number from 1 to 1024", text);
    return (unsigned)threads;
}

static struct flags parse_flags(int argc, char **argv)
{
    static const struct option known[] = {
        {"db", required_argument, NULL, 'd'},
        {"listen", required_argument, NULL, 'l'},
        {"threads", required_argument, NULL, 't'},
        {"kernel", required_argument, NULL, 'k'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    struct flags flags = {.loop.listen = ADDRESS_DEFAULT, .threads = uv_available_parallelism()};
    for (int flag; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (flag) {
        case 'd':
            flags.loop.database = optarg;
            break;
        case 'l':
            flags.loop.listen = optarg;
            break;
        case 't':
            flags.threads = parse_threads(optarg);
            break;
        case 'k':
            if (!kernels_select(optarg))
                refuse_usage("this build or this processor has no such kernel", optarg);
            break;
        case 'h':
        case 'v':
            fputs(flag == 'h' ? usage : "shoald " SHOAL_VERSION "\n", stdout);
            exit(EXIT_SUCCESS);
        default:
            refuse_usage(NULL, NULL);
        }
    }
    if (optind < argc)
        refuse_usage("unexpected argument", argv[optind]);
    return flags;
}

/* Fills in the path, and makes its directories. */
static int default_database(char path[PATH_MAX], struct error *error)
{
    const char *directory;
    if ((directory = getenv("STATE_DIRECTORY")) && *directory) /* systemd's may be a list */
        snprintf(path, PATH_MAX, "%.*s/shoal.db", (int)strcspn(directory, ":"), directory);
    else if ((directory = getenv("XDG_STATE_HOME")) && *directory == '/')
        snprintf(path, PATH_MAX, "%s/shoal/shoal.db", directory);
    else if ((directory = getenv("HOME")) && *directory)
        snprintf(path, PATH_MAX, "%s/.local/state/shoal/shoal.db", directory);
    else
        return error_set(error, SHOAL_ESTORAGE, "HOME is not set; name a database with --db");

    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(path, 0700) < 0 && errno != EEXIST)
            return error_set(error, SHOAL_ESTORAGE, "cannot make %s: %s; name a database with --db",
                             path, strerror(errno));
        *slash = '/';
    }
    return 0;
}

static void prepare_process(void)
{
    umask(0077); /* the database is its owner's alone */
    /* A client that hangs up, or a limit on file sizes, is to fail one call. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Frames and snapshots come and go by the thousand. Taking each from the kernel anew would
     * cost more in page faults than clustering its points. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

int main(int argc, char **argv)
{
    struct flags flags = parse_flags(argc, argv);
    prepare_process();

    char path[PATH_MAX];
    struct error error;
    struct sessions *sessions = NULL;
    int status = 0;
    if (!flags.loop.database) {
        flags.loop.database = path;
        status = default_database(path, &error);
    }
    if (status == 0)
        status = sessions_start(flags.loop.database, flags.threads, &sessions, &error);
    if (status == 0)
        status = loop_run(sessions, &flags.loop, &error);
    sessions_stop(sessions);
    if (status == 0)
        return EXIT_SUCCESS;
    log_line("%s", error.text);
    return status == SHOAL_EINVALID ? EXIT_USAGE : EXIT_FAILURE;
}
