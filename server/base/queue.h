/* How threads hand work to each other. Whoever holds a job owns what it is embedded in. */
#ifndef SHOAL_BASE_QUEUE_H
#define SHOAL_BASE_QUEUE_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

struct job {
    struct job *next;
    void (*run)(struct job *job);
};

/* First in, first out; for one thread. Starts zeroed. */
struct jobs {
    struct job *first, *last;
};

void jobs_push(struct jobs *jobs, struct job *job);
/* NULL if there is none. */
struct job *jobs_pop(struct jobs *jobs);
/* Appends all of `from`, leaving it empty. */
void jobs_move(struct jobs *jobs, struct jobs *from);
void jobs_run(struct jobs *jobs);

/* The same between threads. */
struct queue {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct jobs jobs;
    bool closed;
    /* For a taker that sleeps elsewhere: called when the queue stops being empty. May be NULL. */
    void (*wake)(struct queue *queue);
};

void queue_init(struct queue *queue);
void queue_post(struct queue *queue, struct job *job, void (*run)(struct job *job));
/* Posts all of `jobs` at once, leaving it empty. */
void queue_post_all(struct queue *queue, struct jobs *jobs);
/* Waits for jobs until `deadline`, a clock_steady time or INFINITY, and moves them all to `out`.
 * False once the queue is closed and empty. */
bool queue_take_all(struct queue *queue, double deadline, struct jobs *out);
/* Waits for one job. NULL once the queue is closed and empty. */
struct job *queue_take(struct queue *queue);
/* Takes a job back. False if it is not in the queue. */
bool queue_withdraw(struct queue *queue, const struct job *job);
void queue_close(struct queue *queue);

#endif
