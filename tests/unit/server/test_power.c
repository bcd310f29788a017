/* Power is cut under pipelined load. Every acknowledged point must then be there, exactly once. */
#include <math.h>

#include "engine/base/random.h"
#include "rig.h"
#include "support.h"

#define CUTS_ON_ONE_DATABASE 12
#define MAX_CHANGES_TO_CUT 400
#define WINDOW 3 /* calls of one sender that are under way */
#define OFTEN_CHECKPOINT "PRAGMA wal_autocheckpoint = 48; PRAGMA journal_size_limit = 500000;"

enum sender_kind {
    ADDS,
    MERGES, /* the session "source", which holds its batch 1, again and again */
    DROPS,  /* with each odd seq it adds to a new session, which the next drops */
};

/* A producer with a session of its own. Batch `seq` is always the same. */
struct sender {
    const char *session, *options;
    unsigned rows;
    enum sender_kind kind;
    long sent, acknowledged;
    long stored; /* as found after the last cut */
    uint64_t ids[WINDOW];
};

static const struct sender cast[] = {
    {"trickle", "{'k': 2}", .rows = 1},
    {"hose", "{'k': 2, 'capacity': 32}", .rows = 700},
    {"kept", "{'k': 2, 'capacity': 64, 'keep': 'points'}", .rows = 60},
    {"merged", "{'k': 2, 'capacity': 32}", .rows = 10, .kind = MERGES},
    {"brief", "{}", .rows = 5, .kind = DROPS},
};

struct plant {
    struct rig *rig;
    struct sender senders[COUNT(cast)];
};

static json_int_t value_of(long seq, unsigned row)
{
    return (json_int_t)(random_bits((uint64_t)seq, row) % 1000);
}

static json_t *batch_of(const struct sender *sender, long seq)
{
    json_t *rows = json_array();
    for (unsigned row = 0; row < sender->rows; row++)
        json_array_append_new(rows, json_pack("[II]", value_of(seq, row), (json_int_t)seq));
    return rows;
}

static json_t *name_of(const struct sender *sender, long seq)
{
    return sender->kind == DROPS ? json_sprintf("%s-%ld", sender->session, (seq + 1) / 2)
                                 : json_string(sender->session);
}

static void send_next(struct rig *rig, struct sender *sender)
{
    long seq = ++sender->sent;
    json_t *name = name_of(sender, seq);
    json_t *stamp =
        json_pack("{sssI}", "producer", "p", "seq", (json_int_t)(sender->kind == DROPS ? 1 : seq));
    uint64_t *id = &sender->ids[seq % WINDOW];
    if (sender->kind == MERGES)
        *id = rig_send(rig, "merge", json_pack("[o[s]O]", name, "source", stamp));
    else if (sender->kind == DROPS && seq % 2 == 0)
        *id = rig_send(rig, "drop", json_pack("[o]", name));
    else
        *id = rig_send(rig, "add", json_pack("[ooO]", name, batch_of(sender, seq), stamp));
    json_decref(stamp);
}

static void take_reply(struct sender *sender, const json_t *reply)
{
    long seq = sender->acknowledged + 1;
    if (seq > sender->sent ||
        json_number_value(json_array_get(reply, 1)) != (double)sender->ids[seq % WINDOW])
        return;
    json_t *outcome = outcome_of_reply(reply);
    if (outcome_code(outcome) < 0)
        assert_true(disk_is_broken());
    else
        sender->acknowledged = seq;
    if (outcome_code(outcome) == 0 && sender->kind != DROPS)
        assert_int_equal(json_is_true(json_object_get(outcome, "duplicate")),
                         seq <= sender->stored);
    json_decref(outcome);
}

static void take_replies(struct plant *plant)
{
    json_t *replies = rig_take_output(plant->rig);
    for (size_t i = 0; i < json_array_size(replies); i++)
        for (size_t j = 0; j < COUNT(cast); j++)
            take_reply(&plant->senders[j], json_array_get(replies, i));
    json_decref(replies);
}

/* Sessions that come and go are sent one call at a time, so that at most one is in doubt. */
static long window_of(const struct sender *sender)
{
    return sender->kind == DROPS ? 1 : WINDOW;
}

static void load_until_cut(struct plant *plant, unsigned short random[3])
{
    countdown_start(&disk_outage, 1 + nrand48(random) % MAX_CHANGES_TO_CUT);
    while (!disk_is_broken()) {
        for (struct sender *each = plant->senders; each < plant->senders + COUNT(cast); each++)
            while (each->sent - each->acknowledged < window_of(each))
                send_next(plant->rig, each);
        rig_turn(plant->rig);
        take_replies(plant);
    }
    rig_settle(plant->rig);
    take_replies(plant);
}

/* The weighted points under `key` must have the weight and the sums of the stored batches. */
static void check_sums(const struct sender *sender, json_t *reply, const char *key)
{
    double expected[3] = {0};
    for (long seq = 1; seq <= sender->stored; seq++) {
        long batch = sender->kind == MERGES ? 1 : seq;
        for (unsigned row = 0; row < sender->rows; row++) {
            expected[0] += (double)value_of(batch, row);
            expected[1] += (double)batch;
            expected[2]++;
        }
    }
    double actual[3] = {0};
    const json_t *points = json_object_get(reply, key);
    for (size_t i = 0; i < json_array_size(points); i++) {
        double weight = json_number_value(json_array_get(json_object_get(reply, "weights"), i));
        for (size_t dim = 0; dim < 2; dim++)
            actual[dim] +=
                weight * json_number_value(json_array_get(json_array_get(points, i), dim));
        actual[2] += weight;
    }
    for (size_t i = 0; i < COUNT(actual); i++)
        assert_true(fabs(actual[i] - expected[i]) <= 1e-9 * expected[i]);
    json_decref(reply);
}

static long count_batches(struct rig *rig, const struct sender *sender, long seq)
{
    json_t *description = rig_call(rig, "describe", json_pack("[o]", name_of(sender, seq)));
    assert_true(outcome_code(description) == 0 || outcome_code(description) == SHOAL_ENO_SESSION);
    long count = (long)json_number_at(description, "count");
    json_decref(description);
    assert_int_equal(count % sender->rows, 0);
    return count / sender->rows;
}

/* Returns whether all that was acknowledged is there. */
static bool check_sender(struct rig *rig, struct sender *sender)
{
    long acknowledged = sender->acknowledged;
    if (sender->kind == DROPS) {
        bool in_doubt = acknowledged % 2 == 1 && sender->sent > acknowledged;
        return (in_doubt || count_batches(rig, sender, acknowledged) == acknowledged % 2) &&
               count_batches(rig, sender, acknowledged - 2) == 0;
    }
    long before = sender->stored;
    sender->stored = count_batches(rig, sender, 0);
    assert_true(sender->stored <= sender->sent || sender->stored == before);
    check_sums(sender, rig_call(rig, "summary", json_pack("[s]", sender->session)), "points");
    if (strstr(sender->options, "keep") && sender->stored > 0)
        check_sums(sender, rig_ask(rig, "centers", json_of("['kept', {'on': 'kept', 'k': 1}]")),
                   "centers");
    return sender->stored >= acknowledged;
}

static struct plant plant_new(const char *pragmas)
{
    struct plant plant = {.rig = rig_new(2)};
    memcpy(plant.senders, cast, sizeof cast);
    for (const struct sender *sender = cast; sender < cast + COUNT(cast); sender++) {
        json_t *options = json_of(sender->options);
        json_decref(rig_ask(plant.rig, "create", json_pack("[so]", sender->session, options)));
        if (sender->kind == MERGES)
            json_decref(
                rig_ask(plant.rig, "add", json_pack("[so]", "source", batch_of(sender, 1))));
    }
    plant.rig->pragmas = pragmas;
    rig_stop(plant.rig);
    rig_start(plant.rig);
    return plant;
}

/* Returns whether nothing acknowledged was lost. */
static bool survives_cuts(unsigned short seed, const char *pragmas)
{
    unsigned short random[3] = {seed, seed, seed};
    struct plant plant = plant_new(pragmas);
    bool whole = true;
    for (int cut = 0; whole && cut < CUTS_ON_ONE_DATABASE; cut++) {
        load_until_cut(&plant, random);
        struct disk_image image = disk_after_power_loss(random);
        rig_restart(plant.rig, &image);
        disk_image_fini(&image);
        for (struct sender *each = plant.senders; each < plant.senders + COUNT(cast); each++) {
            whole &= check_sender(plant.rig, each);
            each->sent = each->acknowledged; /* it sends the rest again */
        }
    }
    rig_free(plant.rig);
    return whole;
}

static void power_cuts_lose_nothing_acknowledged_and_count_nothing_twice(void **state)
{
    (void)state;
    long cuts = rounds_or(36);
    for (unsigned short seed = 0; seed * CUTS_ON_ONE_DATABASE < cuts; seed++)
        if (!survives_cuts(seed, OFTEN_CHECKPOINT))
            fail_msg("an acknowledged call was lost with seed %u", seed);
    assert_true(disk_checkpoints() > cuts);
}

static void the_cuts_expose_a_store_that_does_not_sync_each_commit(void **state)
{
    (void)state;
    assert_false(survives_cuts(0, OFTEN_CHECKPOINT "PRAGMA synchronous = NORMAL"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(power_cuts_lose_nothing_acknowledged_and_count_nothing_twice),
        cmocka_unit_test(the_cuts_expose_a_store_that_does_not_sync_each_commit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
