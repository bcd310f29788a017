#include "engine/solve/team.h"

#include <errno.h>
#include <pthread.h>
#include <time.h>

#include "engine/base/array.h"

#define NS_BETWEEN_REPORTS 2000000
#define NS_A_SECOND 1000000000

static void *take_parts(void *argument)
{
    struct team *team = argument;
    for (size_t part; !team->error && (part = team->next_part++) < team->n_parts;) {
        const int error = team->work(team, part);
        if (error)
            team->error = error;
    }
    return NULL;
}

static bool join_soon(pthread_t thread)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NS_BETWEEN_REPORTS;
    deadline.tv_sec += deadline.tv_nsec / NS_A_SECOND;
    deadline.tv_nsec %= NS_A_SECOND;
    return pthread_timedjoin_np(thread, NULL, &deadline) == 0;
}

int team_run(struct team *team, unsigned n_threads, struct task *task, double progress)
{
    const size_t wanted = size_min(size_max(n_threads, 1), team->n_parts);
    pthread_t *threads = array_new(wanted, sizeof *threads);
    size_t n_running = 0;
    while (threads && n_running < wanted &&
           pthread_create(&threads[n_running], NULL, take_parts, team) == 0)
        n_running++;
    if (n_running == 0)
        team->error = -ENOMEM;

    while (n_running > 0) {
        if (task && !team->error && !task->proceed(task, progress))
            team->error = -ECANCELED;
        n_running -= join_soon(threads[n_running - 1]);
    }
    free(threads);
    return team->error;
}
