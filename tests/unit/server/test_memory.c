/* When memory runs out, a call gives an error and has changed nothing, or else does all its work.
 */
#include "commands/command.h"
#include "heap.h"
#include "script.h"
#include "support.h"
#include "sweep.h"

static bool is_in_script(const char *method)
{
    for (const struct scene *scene = script; scene->name; scene++)
        for (const struct step *step = scene->steps; step->method; step++)
            if (strcmp(step->method, method) == 0)
                return true;
    return false;
}

static void the_script_uses_every_command(void **state)
{
    (void)state;
    for (size_t i = 0; command_at(i); i++)
        if (!is_in_script(command_at(i)->name))
            fail_msg("script.c lacks %s", command_at(i)->name);
}

static void any_allocation_of_a_call_may_fail(void **state)
{
    (void)state;
    assert_true(sweep_script((struct sweep){&heap_failure, SHOAL_EBUSY, .stride = 13}) > 0);
}

static void any_allocation_may_fail_while_a_session_loads(void **state)
{
    (void)state;
    const struct sweep sweep = {&heap_failure, SHOAL_EBUSY, .thorough = true, .stride = 200};
    assert_true(sweep_script(sweep) > 0);
}

static void any_allocation_of_sqlite_may_fail(void **state)
{
    (void)state;
    const struct sweep sweep = {&sqlite_heap_failure, SHOAL_ESTORAGE, .thorough = true,
                                .stride = 800};
    assert_true(sweep_script(sweep) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_script_uses_every_command),
        cmocka_unit_test(any_allocation_of_a_call_may_fail),
        cmocka_unit_test(any_allocation_may_fail_while_a_session_loads),
        cmocka_unit_test(any_allocation_of_sqlite_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
