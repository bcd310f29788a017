/* shoald: reads its configuration, opens the database and runs the loop. */
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/log.h"
#include "engine/kernels/kernels.h"
#include "net/loop.h"
#include "sessions/upkeep.h"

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
    struct gate gate;
    struct sessions *sessions = NULL;
    int status = gate_load(&gate, config, error);
    if (status == 0)
        status = sessions_start(config->db, &config->sessions, &sessions, error);
    if (status == 0)
        status = loop_run(sessions, config, &gate, error);
    sessions_stop(sessions);
    gate_fini(&gate);
    return status;
}

static int run(struct config *config, struct error *error)
{
    if (config->kernel && !kernels_select(config->kernel))
        return error_set(error, SHOAL_EINVALID, "this build or this processor has no kernel \"%s\"",
                         config->kernel);
    if (!!config->backup + !!config->restore + config->check > 1)
        return error_set(error, SHOAL_EINVALID, "give one of --backup, --restore and --check");
    if (!config->db && config_default_db(config, error) < 0)
        return error->code;
    if (config->backup)
        return upkeep_back_up(config->db, config->backup, error);
    if (config->restore)
        return upkeep_restore(config->db, config->restore, error);
    return config->check ? upkeep_check(config->db, error) : serve(config, error);
}

int main(int argc, char **argv)
{
    prepare_process();
    struct config config;
    struct error error;
    int status = config_init(&config, argc, argv, &error);
    if (status == 0)
        status = run(&config, &error);
    config_fini(&config);
    if (status >= 0)
        return EXIT_SUCCESS;
    log_error("%s", error.text);
    return status == SHOAL_EINVALID ? EXIT_USAGE : EXIT_FAILURE;
}
