#include "disk.h"
#include "store/database.h"
#include "support.h"

#define SEVERAL_PARTS_BYTES 600000

static const char *path;
static struct store *store;
static struct error error;

static int set_up(void **state)
{
    (void)state;
    path = disk_mount();
    return store_open(path, &store, &error);
}

static int tear_down(void **state)
{
    (void)state;
    store_close(store);
    disk_unmount();
    return 0;
}

static struct store_change change_of(const char *name, enum record kind, char fill, size_t size)
{
    struct store_change change = {.name = name, .description = text_of("described")};
    memset(encoder_extend(&change.records[kind], size), fill, size);
    return change;
}

static void put(const char *name, enum record kind, char fill, size_t size)
{
    struct store_change change = change_of(name, kind, fill, size);
    assert_int_equal(store_commit(store, &change, &error), 0);
    encoder_fini(&change.records[kind]);
}

/* Without its records, of which `kind` must be `size` bytes of `fill`. */
static struct stored_session assert_record(const char *name, enum record kind, char fill,
                                           size_t size)
{
    struct stored_session stored;
    assert_int_equal(store_load(store, name, &stored, &error), 0);
    assert_int_equal(stored.records[kind].size, size);
    size_t same = 0;
    while (same < size && stored.records[kind].data[same] == (uint8_t)fill)
        same++;
    assert_int_equal(same, size);
    for (enum record each = 0; each < RECORD_KINDS; each++)
        encoder_fini(&stored.records[each]);
    return stored;
}

static void a_record_can_be_replaced_by_a_longer_or_shorter_one(void **state)
{
    (void)state;
    const size_t sizes[] = {10, SEVERAL_PARTS_BYTES, 256 << 10, 1};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        put("s", RECORD_MODEL, (char)('a' + i), sizes[i]);
        assert_record("s", RECORD_MODEL, (char)('a' + i), sizes[i]);
    }
}

static void a_snapshot_retires_only_its_own_journal(void **state)
{
    (void)state;
    put("s", RECORD_KEPT, 'k', 5);
    put("s", RECORD_JOURNAL, 'j', 3);
    put("other", RECORD_JOURNAL, 'o', 2);
    put("s", RECORD_JOURNAL, 'j', 4);
    assert_record("s", RECORD_JOURNAL, 'j', 7);

    put("s", RECORD_SNAPSHOT, 's', 9);

    assert_record("s", RECORD_JOURNAL, 'j', 0);
    assert_record("s", RECORD_KEPT, 'k', 5);
    assert_record("other", RECORD_JOURNAL, 'o', 2);
}

static void a_dropped_session_leaves_only_its_revision(void **state)
{
    (void)state;
    put("s", RECORD_KEPT, 'k', 5);
    const struct store_change drop = {.name = "s", .erase = true, .revision = 41};
    assert_int_equal(store_commit(store, &drop, &error), 0);

    struct stored_session stored = assert_record("s", RECORD_KEPT, 'k', 0);
    assert_false(stored.exists);
    assert_int_equal(stored.revision, 41);
    assert_int_equal(store_stats(store).sessions, 0);
}

static void a_changed_part_marks_only_its_session_as_damaged(void **state)
{
    (void)state;
    put("s", RECORD_SNAPSHOT, 's', 2);
    assert_int_equal(sqlite3_exec(store->db, "UPDATE parts SET data = x'7374'", NULL, NULL, NULL),
                     SQLITE_OK);
    put("other", RECORD_SNAPSHOT, 'o', 2);

    assert_true(assert_record("s", RECORD_SNAPSHOT, 's', 0).damaged);
    assert_false(assert_record("other", RECORD_SNAPSHOT, 'o', 2).damaged);
}

static void a_commit_for_two_sessions_is_whole_or_absent(void **state)
{
    (void)state;
    struct store_change second = change_of("t", RECORD_KEPT, 't', 40000);
    struct store_change first = change_of("s", RECORD_KEPT, 's', 40000);
    first.next = &second;
    long failures = 0;
    for (;; failures++) {
        countdown_start(&disk_glitch, failures + 1);
        int status = store_commit(store, &first, &error);
        if (!countdown_stop(&disk_glitch))
            break;
        assert_int_equal(status, SHOAL_ESTORAGE);
        assert_false(assert_record("s", RECORD_KEPT, 's', 0).exists);
        assert_false(assert_record("t", RECORD_KEPT, 't', 0).exists);
    }
    assert_true(failures > 0);
    assert_record("s", RECORD_KEPT, 's', 40000);
    assert_record("t", RECORD_KEPT, 't', 40000);
    assert_int_equal(store_stats(store).sessions, 2);
    encoder_fini(&first.records[RECORD_KEPT]);
    encoder_fini(&second.records[RECORD_KEPT]);
}

static void power_may_fail_while_the_database_is_created(void **state)
{
    (void)state;
    unsigned short random[3] = {1};
    bool struck = true;
    for (long change = 1; struck; change++) {
        store_close(store);
        disk_restore(&(struct disk_image){0});
        countdown_start(&disk_outage, change);
        store_open(path, &store, &error);
        struck = countdown_stop(&disk_outage);
        struct disk_image image = disk_after_power_loss(random);
        store_close(store);
        disk_restore(&image);
        disk_image_fini(&image);

        if (store_open(path, &store, &error) < 0)
            fail_msg("after a cut at change %ld: %s", change, error.text);
        put("s", RECORD_SNAPSHOT, 's', 2);
    }
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        STORE_TEST(a_record_can_be_replaced_by_a_longer_or_shorter_one),
        STORE_TEST(a_snapshot_retires_only_its_own_journal),
        STORE_TEST(a_dropped_session_leaves_only_its_revision),
        STORE_TEST(a_changed_part_marks_only_its_session_as_damaged),
        STORE_TEST(a_commit_for_two_sessions_is_whole_or_absent),
        STORE_TEST(power_may_fail_while_the_database_is_created),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
