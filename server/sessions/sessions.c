#include "sessions/sessions.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/failure.h"
#include "sessions/patrol.h"
#include "sessions/session.h"
#include "sessions/worker.h"

#define TRANSFER_CHECK_TICKS 60

struct sessions {
    struct crews crews;
    void (*wake)(void *context);
    void *wake_context;
    struct session *by_name; /* those in memory, and those with requests under way */
    size_t in_flight;
    struct feeds feeds;
    struct patrol patrol;
    unsigned ticks;
    unsigned n_workers, next_worker;
    struct worker workers[];
};

static void wake_loop(struct queue *queue)
{
    struct sessions *sessions = container_of(queue, struct sessions, crews.loop);
    if (sessions->wake)
        sessions->wake(sessions->wake_context);
}

static int start_threads(struct sessions *sessions, struct error *error)
{
    struct crews *crews = &sessions->crews;
    bool started = crew_start(&crews->store, 1, "shoal-store", saving_serve) &&
                   crew_start(&crews->quick, sessions->n_workers, "shoal-solver", crew_run_jobs) &&
                   crew_start(&crews->slow, sessions->n_workers, "shoal-solver", crew_run_jobs);
    for (unsigned i = 0; started && i < sessions->n_workers; i++) {
        struct worker *worker = &sessions->workers[i];
        worker->crews = crews;
        if (store_open_reader(crews->writer, &worker->reader, error) < 0)
            return error->code;
        started = crew_start(&worker->crew, 1, "shoal-worker", worker_serve);
    }
    return started ? 0 : error_set(error, SHOAL_EBUSY, "cannot start threads; try fewer --threads");
}

int sessions_start(const char *path, unsigned n_workers, const struct template *templates,
                   struct sessions **out, struct error *error)
{
    struct sessions *sessions = calloc(1, sizeof *sessions + n_workers * sizeof(struct worker));
    if (!sessions)
        return error_no_memory(error);
    sessions->n_workers = sessions->crews.cores = n_workers;
    sessions->crews.templates = templates;
    queue_init(&sessions->crews.loop);
    sessions->crews.loop.wake = wake_loop;
    if (store_open(path, &sessions->crews.writer, error) < 0 ||
        start_threads(sessions, error) < 0) {
        sessions_stop(sessions);
        return error->code;
    }
    *out = sessions;
    return 0;
}

void sessions_set_waker(struct sessions *sessions, void (*wake)(void *context), void *context)
{
    pthread_mutex_lock(&sessions->crews.loop.mutex);
    sessions->wake = wake;
    sessions->wake_context = context;
    pthread_mutex_unlock(&sessions->crews.loop.mutex);
}

static void collect(struct sessions *sessions, double deadline)
{
    struct jobs jobs = {0};
    queue_take_all(&sessions->crews.loop, deadline, &jobs);
    jobs_run(&jobs);
}

void sessions_collect(struct sessions *sessions)
{
    collect(sessions, 0);
}

void sessions_post(struct sessions *sessions, struct job *job, void (*run)(struct job *job))
{
    queue_post(&sessions->crews.loop, job, run);
}

static struct session *find(const struct sessions *sessions, struct text name)
{
    struct session *session;
    HASH_FIND(hh, sessions->by_name, name.data, name.size, session);
    return session;
}

static struct worker *next_worker(struct sessions *sessions)
{
    return &sessions->workers[sessions->next_worker++ % sessions->n_workers];
}

static struct session *remember(struct sessions *sessions, struct text name)
{
    struct session *session = calloc(1, sizeof *session + name.size + 1);
    if (!session)
        return NULL;
    memcpy(session->name, name.data, name.size);
    session->worker = next_worker(sessions);
    HASH_ADD_KEYPTR(hh, sessions->by_name, session->name, name.size, session);
    if (session->hh.tbl)
        return session;
    free(session);
    return NULL;
}

static void forget(struct sessions *sessions, struct session *session)
{
    HASH_DEL(sessions->by_name, session);
    session_unload(session);
    view_release(&session->published);
    monitor_fini(&session->monitor);
    transfers_expire(&session->transfers, true);
    free(session);
}

static void stage(struct sessions *sessions, struct session *session, struct request *request)
{
    request->session = session;
    request->worker = session ? session->worker : next_worker(sessions);
    request->interests = interests_retain(sessions->feeds.interests);
    request->job.run = worker_receive;
    jobs_push(&request->worker->staged, &request->job);
    sessions->in_flight++;
    if (session)
        session->in_flight++;
}

int sessions_submit(struct sessions *sessions, struct text name, struct request *request)
{
    struct session *session = name.size > 0 ? find(sessions, name) : NULL;
    if (!session && name.size > 0 && !(session = remember(sessions, name)))
        return error_no_memory(&request->error);
    stage(sessions, session, request);
    return 0;
}

void sessions_flush(struct sessions *sessions)
{
    for (unsigned i = 0; i < sessions->n_workers; i++)
        queue_post_all(&sessions->workers[i].crew.queue, &sessions->workers[i].staged);
}

void request_come_back(struct job *job)
{
    struct request *request = container_of(job, struct request, job);
    struct sessions *sessions = container_of(request->worker->crews, struct sessions, crews);
    struct session *session = request->session;
    sessions->in_flight--;
    interests_release(request->interests);
    feeds_publish(&sessions->feeds, &request->events);
    if (session) {
        view_release(&session->published);
        session->published = request->view;
        session->transferring = request->transferring;
        if (--session->in_flight == 0 && !session->published.settings && !session->transferring)
            forget(sessions, session);
    }
    request->done(request);
}

static void free_request(struct request *request)
{
    free(request);
}

void sessions_send_errand(struct sessions *sessions, struct text name,
                          int (*run)(struct request *request))
{
    struct request *request = calloc(1, sizeof *request);
    if (!request)
        return;
    request->run = run;
    request->done = free_request;
    if (sessions_submit(sessions, name, request) < 0)
        free(request);
}

static int expire_transfers(struct request *request)
{
    transfers_expire(&request->session->transfers, false);
    return 0;
}

void sessions_tick(struct sessions *sessions)
{
    feeds_expire(&sessions->feeds);
    patrol_start(&sessions->patrol, sessions);
    if (++sessions->ticks % TRANSFER_CHECK_TICKS != 0)
        return;
    for (struct session *session = sessions->by_name; session; session = session->hh.next)
        if (session->transferring)
            sessions_send_errand(sessions, text_of(session->name), expire_transfers);
}

struct feeds *sessions_feeds(struct sessions *sessions)
{
    return &sessions->feeds;
}

void sessions_cancel(struct sessions *sessions, struct request *request)
{
    request->cancelled = true;
    if (request->session)
        sessions_send_errand(sessions, text_of(request->session->name), NULL);
}

void sessions_abandon(struct sessions *sessions, struct request *request)
{
    request->abandoned = true;
    if (request->session && request->kind != REQUEST_INGEST)
        sessions_send_errand(sessions, text_of(request->session->name), NULL);
}

const struct view *sessions_peek(struct sessions *sessions, struct text name, bool *idle)
{
    struct session *session = find(sessions, name);
    if (!session || !session->published.settings)
        return NULL;
    if (option_get(&session->published.settings->options, OPTION_EXPIRE))
        session->queried_at = clock_unix();
    *idle = session->in_flight == 0;
    return &session->published;
}

struct sessions_stats sessions_stats(const struct sessions *sessions)
{
    return (struct sessions_stats){
        .workers = sessions->n_workers,
        .store = store_stats(sessions->crews.writer),
        .saving_seconds = 1e-9 * (double)sessions->crews.saving_nanoseconds,
    };
}

/* Then the next start has nothing to replay, perhaps with another version or processor. */
static int retire_journal(struct request *request)
{
    if (request->session->contents.state && request->session->saving.journal_bytes > 0)
        saving_note(request->session, UNSAVED_SNAPSHOT);
    return 0;
}

static void finish_requests(struct sessions *sessions)
{
    while (sessions->in_flight > 0) {
        sessions_flush(sessions);
        collect(sessions, INFINITY);
    }
}

void sessions_stop(struct sessions *sessions)
{
    if (!sessions)
        return;
    for (struct session *session = sessions->by_name; session; session = session->hh.next)
        sessions_send_errand(sessions, text_of(session->name), retire_journal);
    finish_requests(sessions);

    struct crews *crews = &sessions->crews;
    crew_stop(&crews->quick);
    crew_stop(&crews->slow);
    crew_stop(&crews->store);
    for (unsigned i = 0; i < sessions->n_workers; i++) {
        crew_stop(&sessions->workers[i].crew);
        store_close(sessions->workers[i].reader);
    }
    store_close(crews->writer);
    while (sessions->by_name)
        forget(sessions, sessions->by_name);
    feeds_fini(&sessions->feeds);
    free(sessions);
}
