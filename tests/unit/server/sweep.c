#include "sweep.h"

#include <unistd.h>

#include "rig.h"
#include "script.h"
#include "support.h"

#define DENSE_EVENTS 200
#define RECOVERY_TRIES 6000
#define RECOVERY_PAUSE_MICROSECONDS 10000

/* One step of a scene, and what it does when nothing fails. */
struct trial {
    struct sweep sweep;
    struct rig *rig;
    const struct scene *scene;
    const struct step *step;
    json_t *params, *outcome, *before, *after;
    struct disk_image start;
    long event;
};

static long surprises;

/* Removes what depends on the clock, or on the past of the process; and the ignored fields, a
 * hint that is left out when memory is short. */
static json_t *steady(json_t *value)
{
    static const char *const keys[] = {"last_arrival", "worst_score", "bytes",         "revision",
                                       "store",        "data",        "ignored_fields"};
    for (size_t i = 0; i < COUNT(keys); i++)
        json_object_del(value, keys[i]);
    const json_t *sessions = json_object_get(value, "sessions");
    for (size_t i = 0; i < json_array_size(sessions); i++)
        steady(json_array_get(sessions, i));
    return value;
}

/* What can be seen of the sessions without changing them, by the number of the call. */
static json_t *observe(struct rig *rig)
{
    static const char *const names[] = {"a", "b", "c"};
    uint64_t first = rig_send(rig, "list", json_array());
    for (size_t i = 0; i < COUNT(names); i++) {
        rig_send(rig, "describe", json_pack("[s]", names[i]));
        rig_send(rig, "summary", json_pack("[s]", names[i]));
    }
    rig_settle(rig);
    json_t *replies = rig_take_output(rig);
    json_t *seen = json_object();
    for (size_t i = 0; i < json_array_size(replies); i++) {
        const json_t *reply = json_array_get(replies, i);
        char number[32];
        snprintf(number, sizeof number, "%g",
                 json_number_value(json_array_get(reply, 1)) - (double)first);
        if (json_array_size(reply) == 4)
            json_object_set_new(seen, number, steady(outcome_of_reply(reply)));
    }
    json_decref(replies);
    return seen;
}

/* Releases `actual`. */
static void expect(const struct trial *trial, const char *what, json_t *actual,
                   const json_t *expected)
{
    if (!json_equal(actual, expected)) {
        surprises++;
        fprintf(stderr, "scene %s, %s %s, event %ld: %s is\n    ", trial->scene->name,
                trial->step->method, trial->step->params, trial->event, what);
        json_dumpf(actual, stderr, JSON_ENCODE_ANY);
        fputs("\ninstead of\n    ", stderr);
        json_dumpf(expected, stderr, JSON_ENCODE_ANY);
        fputs("\n", stderr);
    }
    json_decref(actual);
}

static json_t *call(const struct trial *trial)
{
    return steady(rig_call(trial->rig, trial->step->method, json_incref(trial->params)));
}

static void rewind_step(const struct trial *trial)
{
    rig_restart(trial->rig, &trial->start);
    for (const struct step *step = trial->scene->steps; step < trial->step; step++)
        if (strcmp(step->method, "watch") == 0)
            json_decref(rig_ask(trial->rig, "watch", step_params(step, NULL)));
    if (!trial->sweep.thorough)
        json_decref(observe(trial->rig));
}

/* Returns the outcome, or NULL if the call had too few events. */
static json_t *call_with_fault(const struct trial *trial)
{
    struct pack frame = {0};
    rig_pack(trial->rig, trial->step->method, trial->params, &frame);
    countdown_start(trial->sweep.fault, trial->event);
    rig_feed(trial->rig, (struct text){frame.data, frame.size});
    rig_settle(trial->rig);
    bool struck = countdown_stop(trial->sweep.fault);
    disk_mend();
    pack_fini(&frame);
    json_t *outcome = steady(rig_take_outcome(trial->rig));
    if (struck)
        return outcome;
    expect(trial, "the outcome without a fault", outcome, trial->outcome);
    return NULL;
}

static void await_recovery(struct rig *rig)
{
    int code = SHOAL_ESTORAGE;
    for (int i = 0; code == SHOAL_ESTORAGE && i < RECOVERY_TRIES; i++) {
        usleep(i ? RECOVERY_PAUSE_MICROSECONDS : 0);
        json_t *outcome = rig_call(rig, "create", json_of("['probe']"));
        code = outcome_code(outcome);
        json_decref(outcome);
    }
    assert_int_equal(code, 0);
    json_decref(rig_ask(rig, "drop", json_of("['probe']")));
}

static uint64_t commits(const struct trial *trial)
{
    return sessions_stats(trial->rig->service.sessions).store.commits;
}

static void check_stored(const struct trial *trial, struct disk_image image, const json_t *expected)
{
    rig_restart(trial->rig, &image);
    disk_image_fini(&image);
    expect(trial, "the state after a restart", observe(trial->rig), expected);
    rewind_step(trial);
}

static void check_success(const struct trial *trial, json_t *outcome)
{
    struct disk_image image = disk_after_kill();
    expect(trial, "the outcome", outcome, trial->outcome);
    expect(trial, "the state after success", observe(trial->rig), trial->after);
    check_stored(trial, image, trial->after);
}

static void check_failure(const struct trial *trial, json_t *outcome, bool wrote)
{
    if (outcome_code(outcome) != trial->sweep.code && outcome_code(outcome) != SHOAL_EBUSY)
        expect(trial, "the outcome", json_incref(outcome), trial->outcome);
    if (outcome_code(outcome) == SHOAL_ESTORAGE)
        await_recovery(trial->rig);
    json_decref(outcome);
    expect(trial, "the state after an error", observe(trial->rig), trial->before);
    if (!wrote && !trial->sweep.thorough)
        return;
    struct disk_image image = disk_after_kill();
    expect(trial, "the outcome of a retry", call(trial), trial->outcome);
    expect(trial, "the state after a retry", observe(trial->rig), trial->after);
    check_stored(trial, image, trial->before);
}

/* A solve repeats its allocations by the thousand, so a sample thins out as it goes. */
static long next_event(const struct trial *trial)
{
    if (trial->sweep.stride == 0)
        return trial->event + 1;
    return trial->event + trial->sweep.stride +
           (trial->event > DENSE_EVENTS ? trial->event / 8 : 0);
}

static long sweep_step(struct trial *trial)
{
    long errors = 0;
    long stride = trial->sweep.stride ? trial->sweep.stride : 1;
    rewind_step(trial);
    for (trial->event = 1 + lrand48() % stride;; trial->event = next_event(trial)) {
        uint64_t commits_before = commits(trial);
        json_t *outcome = call_with_fault(trial);
        if (!outcome)
            return errors;
        errors += outcome_code(outcome) < 0;
        if (outcome_code(outcome) < 0)
            check_failure(trial, outcome, commits(trial) != commits_before);
        else
            check_success(trial, outcome);
    }
}

static long sweep_scene(struct sweep sweep, const struct scene *scene)
{
    long errors = 0;
    struct trial trial = {.sweep = sweep, .rig = rig_new(2), .scene = scene};
    trial.rig->pragmas = sweep.pragmas;
    trial.start = disk_after_kill();
    json_t *previous = NULL;
    for (trial.step = scene->steps; trial.step->method; trial.step++) {
        rewind_step(&trial);
        trial.params = step_params(trial.step, previous);
        trial.before = observe(trial.rig);
        json_decref(previous);
        previous = rig_ask(trial.rig, trial.step->method, json_incref(trial.params));
        trial.outcome = steady(json_deep_copy(previous));
        trial.after = observe(trial.rig);
        struct disk_image next = disk_after_kill();

        errors += sweep_step(&trial);

        json_decref(json_pack("[oooo]", trial.params, trial.outcome, trial.before, trial.after));
        disk_image_fini(&trial.start);
        trial.start = next;
    }
    json_decref(previous);
    disk_image_fini(&trial.start);
    rig_free(trial.rig);
    return errors;
}

long sweep_script(struct sweep sweep)
{
    long errors = 0;
    surprises = 0;
    srand48(1);
    if (rounds_or(0) > 0)
        sweep.stride = 0;
    for (const struct scene *scene = script; scene->name; scene++)
        errors += sweep_scene(sweep, scene);
    print_message("%ld calls failed\n", errors);
    assert_int_equal(surprises, 0);
    return errors;
}
