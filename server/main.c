/* shoald: reads its configuration, opens the database and runs the loop. */
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/log.h"
#include "net/loop.h"

#define EXIT_USAGE 2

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

static int serve(struct config *config, struct error *error)
{
    struct sessions *sessions = NULL;
    int status = config->db ? 0 : config_default_db(config, error);
    if (status == 0)
        status = sessions_start(config->db, config->threads, config->templates, &sessions, error);
    if (status == 0)
        status = loop_run(sessions, config, error);
    sessions_stop(sessions);
    return status;
}

int main(int argc, char **argv)
{
    prepare_process();
    struct config config;
    struct error error;
    int status = config_init(&config, argc, argv, &error);
    if (status == 0)
        status = serve(&config, &error);
    config_fini(&config);
    if (status >= 0)
        return EXIT_SUCCESS;
    log_error("%s", error.text);
    return status == SHOAL_EINVALID ? EXIT_USAGE : EXIT_FAILURE;
}
