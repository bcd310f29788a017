#include "base/crew.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define POLITENESS 5

bool crew_start(struct crew *crew, unsigned n_threads, const char *name, void *(*serve)(void *))
{
    crew->threads = calloc(n_threads, sizeof *crew->threads);
    if (!crew->threads)
        return false;
    queue_init(&crew->queue);
    for (; crew->n_threads < n_threads; crew->n_threads++) {
        if (pthread_create(&crew->threads[crew->n_threads], NULL, serve, crew) != 0)
            return false;
        pthread_setname_np(crew->threads[crew->n_threads], name);
    }
    return true;
}

void *crew_run_jobs(void *crew)
{
    for (struct job *job; (job = queue_take(&((struct crew *)crew)->queue));)
        job->run(job);
    return NULL;
}

void *crew_run_jobs_politely(void *crew)
{
    /* On Linux a priority is a thread's own, and the threads that it starts inherit it. */
    id_t thread = (id_t)gettid();
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + POLITENESS);
    return crew_run_jobs(crew);
}

void crew_stop(struct crew *crew)
{
    if (!crew->threads)
        return;
    queue_close(&crew->queue);
    for (unsigned i = 0; i < crew->n_threads; i++)
        pthread_join(crew->threads[i], NULL);
    free(crew->threads);
    crew->threads = NULL;
}
