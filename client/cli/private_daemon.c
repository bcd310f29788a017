/* A keeper process runs the daemon, and holds one end of a pipe. When the other end closes, as it
 * does even if we are killed, the keeper ends the daemon and removes its folder. */
#include "client/cli/private_daemon.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/cli/memory.h"

#define READY_WORDS " listening on "

static pid_t keeper;
static int lifeline;

/* Next to this program, else on the PATH. */
static char *find_daemon(void)
{
    char *self = realpath("/proc/self/exe", NULL);
    char *path = format_string("%s/shoald", self ? dirname(self) : "");
    free(self);
    if (access(path, X_OK) == 0)
        return path;
    free(path);
    return must(strdup("shoald"));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void run_daemon(const char *folder, int leash)
{
    char *words[] = {find_daemon(), format_string("--db=%s/x.db", folder), "--listen=127.0.0.1:0",
                     "--http=off", NULL};
    unsetenv("NOTIFY_SOCKET"); /* it does not speak for a service that runs shoal */
    pid_t daemon;
    int cause = posix_spawnp(&daemon, words[0], NULL, NULL, words, environ);
    if (cause) {
        dprintf(STDERR_FILENO, "it is neither next to shoal nor on the PATH (%s)\n",
                strerror(cause));
        return;
    }
    close(STDERR_FILENO); /* so that the daemon's end is seen as the end of its log */
    while (poll(&(struct pollfd){.fd = leash, .events = POLLIN}, 1, -1) < 0)
        continue;

    kill(daemon, SIGTERM);
    waitpid(daemon, NULL, 0);
}

_Noreturn static void keep(int leash, int log)
{
    setsid(); /* out of the reach of Ctrl-C */
    int nothing = open("/dev/null", O_RDWR);
    dup2(nothing, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    close(log);

    const char *parent = getenv("TMPDIR");
    char *folder = format_string("%s/shoal-XXXXXX", parent && *parent ? parent : "/tmp");
    if (mkdtemp(folder)) {
        run_daemon(folder, leash);
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    } else {
        dprintf(STDERR_FILENO, "cannot make %s: %s; set TMPDIR\n", folder, strerror(errno));
    }
    _exit(EXIT_SUCCESS);
}

static void stop(void)
{
    close(lifeline);
    waitpid(keeper, NULL, 0);
}

static void stop_and_die(int number)
{
    stop();
    raise(number);
}

static void stop_at_any_end(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    const struct sigaction action = {.sa_handler = stop_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction before;
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }
    atexit(stop);
    at_quick_exit(stop);
}

/* The log stays open, so that the daemon can go on writing to it. */
static const char *await_address(int log_fd)
{
    static char line[512] = "it ended without a word";
    FILE *log = must(fdopen(log_fd, "r"));
    while (fgets(line, sizeof line, log)) {
        line[strcspn(line, "\n")] = '\0';
        char *address = strstr(line, READY_WORDS);
        if (address) {
            address += strlen(READY_WORDS);
            address[strcspn(address, " ,;")] = '\0';
            return address;
        }
    }
    fail("cannot start shoald: %s", line);
}

const char *private_daemon_start(void)
{
    int leash[2];
    int log[2];
    if (pipe2(leash, O_CLOEXEC) != 0 || pipe2(log, O_CLOEXEC) != 0)
        fail("cannot start shoald: %s", strerror(errno));
    keeper = fork();
    if (keeper < 0)
        fail("cannot start shoald: %s", strerror(errno));
    if (keeper == 0) {
        close(leash[1]);
        keep(leash[0], log[1]);
    }
    close(leash[0]);
    close(log[1]);
    lifeline = leash[1];
    stop_at_any_end();
    return await_address(log[0]);
}
