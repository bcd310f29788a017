#include "base/queue.h"

#include <math.h>
#include <time.h>

void jobs_push(struct jobs *jobs, struct job *job)
{
    job->next = NULL;
    jobs_move(jobs, &(struct jobs){job, job});
}

struct job *jobs_pop(struct jobs *jobs)
{
    struct job *job = jobs->first;
    if (job)
        jobs->first = job->next;
    return job;
}

void jobs_move(struct jobs *jobs, struct jobs *from)
{
    if (!from->first)
        return;
    if (jobs->first)
        jobs->last->next = from->first;
    else
        jobs->first = from->first;
    jobs->last = from->last;
    from->first = NULL;
}

void jobs_run(struct jobs *jobs)
{
    for (struct job *job; (job = jobs_pop(jobs));)
        job->run(job);
}

void queue_init(struct queue *queue)
{
    *queue = (struct queue){.mutex = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

void queue_post(struct queue *queue, struct job *job, void (*run)(struct job *job))
{
    *job = (struct job){.run = run};
    queue_post_all(queue, &(struct jobs){job, job});
}

void queue_post_all(struct queue *queue, struct jobs *jobs)
{
    if (!jobs->first)
        return;
    pthread_mutex_lock(&queue->mutex);
    /* Under the lock, so that a taker that has seen the last job may tear down what `wake` uses. */
    if (queue->wake && !queue->jobs.first)
        queue->wake(queue);
    jobs_move(&queue->jobs, jobs);
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->changed);
}

/* Called with the lock held. */
static void wait_for_jobs(struct queue *queue, double deadline)
{
    for (int status = 0; status == 0 && deadline > 0 && !queue->jobs.first && !queue->closed;) {
        if (isinf(deadline)) {
            status = pthread_cond_wait(&queue->changed, &queue->mutex);
        } else {
            struct timespec until = {(time_t)deadline, (long)(1e9 * fmod(deadline, 1))};
            status = pthread_cond_timedwait(&queue->changed, &queue->mutex, &until);
        }
    }
}

bool queue_take_all(struct queue *queue, double deadline, struct jobs *out)
{
    pthread_mutex_lock(&queue->mutex);
    wait_for_jobs(queue, deadline);
    bool open = queue->jobs.first || !queue->closed;
    jobs_move(out, &queue->jobs);
    pthread_mutex_unlock(&queue->mutex);
    return open;
}

struct job *queue_take(struct queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    wait_for_jobs(queue, INFINITY);
    struct job *job = jobs_pop(&queue->jobs);
    pthread_mutex_unlock(&queue->mutex);
    return job;
}

bool queue_withdraw(struct queue *queue, const struct job *job)
{
    bool found = false;
    struct jobs others = {0};
    pthread_mutex_lock(&queue->mutex);
    for (struct job *queued; (queued = jobs_pop(&queue->jobs));) {
        if (queued == job)
            found = true;
        else
            jobs_push(&others, queued);
    }
    queue->jobs = others;
    pthread_mutex_unlock(&queue->mutex);
    return found;
}

void queue_close(struct queue *queue)
{
    pthread_mutex_lock(&queue->mutex);
    queue->closed = true;
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_broadcast(&queue->changed);
}
