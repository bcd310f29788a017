#include "sessions/storing.h"

#include <math.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"

#define RETRY_SECONDS 0.1
#define SHRINK_PAUSE_SECONDS 0.02

void storing_count_cpu(struct crews *crews, double since)
{
    crews->saving_nanoseconds += (uint64_t)(1e9 * (clock_thread_cpu() - since));
}

int storing_check_disk(const struct crews *crews, struct error *error)
{
    if (!crews->disk_failing)
        return 0;
    return error_set(
        error, SHOAL_ESTORAGE,
        "the server's disk is full or failing; free space or drop sessions, and retry");
}

static void recover(struct crews *crews)
{
    crews->disk_failing = !store_recover(crews->writer);
    if (!crews->disk_failing)
        log_info("the disk takes writes again");
}

static void write_together(struct crews *crews, struct jobs *commits)
{
    double started = clock_thread_cpu();
    struct store_change *all = NULL;
    for (struct job *job = commits->first; job; job = job->next)
        for (struct save *save = container_of(job, struct commit, job)->saves; save;
             save = save->next)
            LL_PREPEND(all, &save->change);
    struct error error = {0};
    if (store_commit(crews->writer, all, &error) < 0 && !crews->disk_failing) {
        log_error("%s", error.text);
        recover(crews);
    }
    storing_count_cpu(crews, started);
    histogram_observe(&crews->meters.commits, clock_steady() - crews->store.busy_since);
    crews->meters.failed_commits += error.code < 0;

    for (struct job *job; (job = jobs_pop(commits));) {
        struct commit *commit = container_of(job, struct commit, job);
        commit->error = error;
        queue_post(&commit->worker->crew.queue, job, job->run);
    }
}

/* Returns when to come back. */
static double look_after_disk(struct crews *crews)
{
    bool shrinking = store_shrink(crews->writer);
    if (crews->disk_failing)
        recover(crews);
    if (shrinking)
        return clock_steady() + SHRINK_PAUSE_SECONDS;
    return crews->disk_failing ? clock_steady() + RETRY_SECONDS : INFINITY;
}

void *storing_serve(void *crew)
{
    struct crews *crews = container_of(crew, struct crews, store);
    struct jobs commits = {0};
    for (double due = INFINITY; queue_take_all(&crews->store.queue, due, &commits);) {
        crews->store.busy_since = clock_steady();
        if (commits.first)
            write_together(crews, &commits);
        if (isinf(due) || clock_steady() >= due)
            due = look_after_disk(crews);
        crews->store.busy_since = 0;
    }
    return NULL;
}
