#include "sessions/sessions.h"

#include <math.h>
#include <stdlib.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/failure.h"
#include "sessions/patrol.h"
#include "sessions/session.h"
#include "sessions/storing.h"

#define TRANSFER_CHECK_TICKS 60
#define MAX_PASSED_OVER 16 /* sessions in use, in one search for idle ones */

struct sessions {
    struct crews crews;
    void (*wake)(void *context);
    void *wake_context;
    struct session *by_name; /* those in memory, and those with requests under way */
    struct session *by_use;  /* the same, the longest unused first */
    size_t bytes;            /* theirs */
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

static int start_threads(struct sessions *sessions, const char *path, struct error *error)
{
    struct crews *crews = &sessions->crews;
    bool started =
        crew_start(&crews->store, 1, "shoal-store", storing_serve) &&
        crew_start(&crews->quick, sessions->n_workers, "shoal-solver", crew_run_jobs) &&
        crew_start(&crews->slow, sessions->n_workers, "shoal-solver", crew_run_jobs_politely) &&
        crew_start(&crews->bulk, sessions->n_workers, "shoal-bulk", crew_run_jobs_politely);
    for (unsigned i = 0; started && i < sessions->n_workers; i++) {
        struct worker *worker = &sessions->workers[i];
        worker->crews = crews;
        if (store_open_reader(path, &worker->reader, error) < 0)
            return error->code;
        started = crew_start(&worker->crew, 1, "shoal-worker", worker_serve);
    }
    return started ? 0 : error_set(error, SHOAL_EBUSY, "cannot start threads; try fewer --threads");
}

int sessions_start(const char *path, const struct sessions_options *options, struct sessions **out,
                   struct error *error)
{
    struct sessions *sessions =
        calloc(1, sizeof *sessions + options->workers * sizeof(struct worker));
    if (!sessions)
        return error_no_memory(error);
    sessions->n_workers = options->workers;
    sessions->crews.options = *options;
    pthread_mutex_init(&sessions->crews.templates_mutex, NULL);
    queue_init(&sessions->crews.loop);
    sessions->crews.loop.wake = wake_loop;
    if (store_open(path, &sessions->crews.writer, error) < 0 ||
        start_threads(sessions, path, error) < 0) {
        sessions_stop(sessions);
        return error->code;
    }
    *out = sessions;
    return 0;
}

void sessions_set_templates(struct sessions *sessions, const struct template *templates)
{
    pthread_mutex_lock(&sessions->crews.templates_mutex);
    sessions->crews.templates = templates;
    pthread_mutex_unlock(&sessions->crews.templates_mutex);
}

static bool is_stuck(const struct crew *crew, double seconds)
{
    double since = crew->busy_since;
    return since > 0 && clock_steady() - since > seconds;
}

bool sessions_are_responsive(const struct sessions *sessions, double seconds)
{
    bool stuck = is_stuck(&sessions->crews.store, seconds);
    for (unsigned i = 0; i < sessions->n_workers; i++)
        stuck |= is_stuck(&sessions->workers[i].crew, seconds);
    return !stuck;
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

void sessions_offload(struct sessions *sessions, struct job *job, void (*run)(struct job *job))
{
    queue_post(&sessions->crews.bulk.queue, job, run);
}

/* Counts as a use. */
static struct session *find(struct sessions *sessions, struct text name)
{
    struct session *session;
    HASH_FIND(hh, sessions->by_name, name.data, name.size, session);
    if (session && session->next) {
        DL_DELETE(sessions->by_use, session);
        DL_APPEND(sessions->by_use, session);
    }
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
    if (!session->hh.tbl) {
        free(session);
        return NULL;
    }
    DL_APPEND(sessions->by_use, session);
    return session;
}

static void forget(struct sessions *sessions, struct session *session)
{
    HASH_DEL(sessions->by_name, session);
    DL_DELETE(sessions->by_use, session);
    sessions->bytes -= session->bytes;
    session_unload(session);
    view_release(&session->published);
    monitor_fini(&session->monitor);
    transfers_expire(&session->transfers, true);
    free(session);
}

/* Whether it has had a query that keeps it from expiring, and of which only memory knows. */
static bool has_unstored_query(const struct session *session)
{
    const struct settings *settings = session->published.settings;
    double expire = settings ? option_number(&settings->options, OPTION_EXPIRE, 0) : 0;
    return expire > 0 && clock_unix() - session->queried_at <= expire;
}

/* An idle session is wholly in the store, so it can simply be forgotten. A transfer is not. */
static void evict(struct sessions *sessions)
{
    size_t budget = sessions->crews.options.max_memory / SESSIONS_SHARE;
    struct session *session = sessions->by_use;
    for (unsigned passed = 0; session && sessions->bytes > budget && passed < MAX_PASSED_OVER;) {
        struct session *next = session->next;
        bool idle = session->in_flight == 0 && !session->resident;
        if (idle && !has_unstored_query(session)) {
            forget(sessions, session);
        } else {
            if (idle)
                sessions_send_errand(sessions, text_of(session->name), patrol_store_query);
            DL_DELETE(sessions->by_use, session);
            DL_APPEND(sessions->by_use, session);
            passed++;
        }
        session = next;
    }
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
    /* What is in use cannot be evicted, so when that is too much, no more is loaded. */
    bool full = sessions->bytes > sessions->crews.options.max_memory / 4 * 3;
    if (!session && name.size > 0 && (full || !(session = remember(sessions, name))))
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
        session->resident = request->resident;
        sessions->bytes += request->bytes - session->bytes;
        session->bytes = request->bytes;
        if (--session->in_flight == 0 && !session->published.settings && !session->resident)
            forget(sessions, session);
        evict(sessions);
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
        if (session->resident)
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

struct meters *sessions_meters(struct sessions *sessions)
{
    return &sessions->crews.meters;
}

struct sessions_stats sessions_stats(const struct sessions *sessions)
{
    return (struct sessions_stats){
        .options = sessions->crews.options,
        .loaded = HASH_COUNT(sessions->by_name),
        .loaded_bytes = sessions->bytes,
        .in_flight = sessions->in_flight,
        .disk_failing = sessions->crews.disk_failing,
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
    crew_stop(&crews->bulk);
    crew_stop(&crews->store);
    for (unsigned i = 0; i < sessions->n_workers; i++) {
        crew_stop(&sessions->workers[i].crew);
        store_close(sessions->workers[i].reader);
    }
    store_close(crews->writer);
    struct session *session;
    struct session *next;
    DL_FOREACH_SAFE (sessions->by_use, session, next)
        forget(sessions, session);
    feeds_fini(&sessions->feeds);
    free(sessions);
}
