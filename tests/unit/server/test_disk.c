/* When the disk fails, nothing is acknowledged that it lacks, and the server recovers by itself. */
#include "disk.h"
#include "proto/error.h"
#include "support.h"
#include "sweep.h"

/* Every commit is followed by a checkpoint, and the next truncates the log. */
#define RESTLESS "PRAGMA wal_autocheckpoint = 1; PRAGMA journal_size_limit = 0"

static void sweep_disk(struct countdown *fault, const char *pragmas)
{
    const struct sweep sweep = {fault, SHOAL_ESTORAGE, true, .stride = 12, .pragmas = pragmas};
    assert_true(sweep_script(sweep) > 0);
}

static void any_write_or_sync_may_fail_once(void **state)
{
    (void)state;
    sweep_disk(&disk_glitch, NULL);
}

static void the_disk_may_fail_at_any_point_of_a_commit_or_checkpoint(void **state)
{
    (void)state;
    sweep_disk(&disk_outage, RESTLESS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_write_or_sync_may_fail_once),
        cmocka_unit_test(the_disk_may_fail_at_any_point_of_a_commit_or_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
