#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "sessions/pulse.h"

#define START 1.7e9

static void send_batches(struct pulse *pulse, int n, double gap)
{
    for (int i = 0; i < n; i++)
        pulse_note_arrival(pulse, pulse->last_arrival > 0 ? pulse->last_arrival + gap : START);
}

static void a_pause_after_a_backfill_is_no_silence(void **state)
{
    (void)state;
    struct pulse pulse = {0};

    send_batches(&pulse, 400, 0.01);
    assert_float_equal(pulse_silence(&pulse), 300, 0);

    send_batches(&pulse, 1, 120);
    assert_float_equal(pulse_silence(&pulse), 5 * 120, 0);
}

static void a_steady_sender_is_missed_at_its_own_pace(void **state)
{
    (void)state;
    struct pulse pulse = {0};

    send_batches(&pulse, 100, 4);
    assert_float_equal(pulse_silence(&pulse), 5 * 4, 0);

    send_batches(&pulse, 1000, 0.5);
    assert_float_equal(pulse_silence(&pulse), 10, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pause_after_a_backfill_is_no_silence),
        cmocka_unit_test(a_steady_sender_is_missed_at_its_own_pace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
