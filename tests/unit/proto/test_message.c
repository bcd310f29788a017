#include "proto/message.h"

#include "proto/value.h"
#include "support.h"

static struct message parsed(struct text frame)
{
    struct message message;
    assert_true(message_may_start_with(frame.data[0]));
    assert_true(message_parse(frame.data, frame.size, &message));
    return message;
}

static void a_request_keeps_its_id_method_and_params(void **state)
{
    (void)state;
    const uint64_t ids[] = {0, 127, 128, 65536, UINT32_MAX, UINT64_MAX};
    for (size_t i = 0; i < COUNT(ids); i++) {
        struct pack pack = {0};
        message_pack_request(&pack, ids[i], "ping");
        pack_list(&pack, 0);

        struct message message = parsed(bytes_of(&pack));

        assert_int_equal(message.kind, MESSAGE_REQUEST);
        assert_int_equal(message.id, ids[i]);
        assert_true(text_is(message.method, "ping"));
        assert_bytes_equal(message.body, BYTES("\x90"));
        pack_fini(&pack);
    }
}

static void a_notification_has_no_id(void **state)
{
    (void)state;
    struct pack pack = {0};
    message_pack_notification(&pack, "ping");
    pack_list(&pack, 0);

    assert_bytes_equal(bytes_of(&pack), BYTES("\x93\x02\xa4ping\x90"));
    assert_int_equal(parsed(bytes_of(&pack)).kind, MESSAGE_NOTIFICATION);
    pack_fini(&pack);
}

static void a_reply_carries_its_result(void **state)
{
    (void)state;
    struct pack pack = {0};
    message_pack_reply(&pack, 7);
    pack_string(&pack, "pong");
    msgpack_zone *zone = msgpack_zone_new(256);
    msgpack_object result;
    struct text text = {0};

    struct message message = parsed(bytes_of(&pack));

    assert_int_equal(message.kind, MESSAGE_REPLY);
    assert_int_equal(message.id, 7);
    assert_null(message.error.data);
    assert_true(message_decode_body(&message, zone, &result));
    assert_true(value_text(&result, &text) && text_is(text, "pong"));
    msgpack_zone_free(zone);
    pack_fini(&pack);
}

static void an_error_starts_with_its_code(void **state)
{
    (void)state;
    struct pack pack = {0};
    message_pack_error(&pack, 7, &(struct error){SHOAL_EBUSY, "wait"});

    assert_bytes_equal(bytes_of(&pack), BYTES("\x94\x01\x07\x92\x01\xaa"
                                              "busy: wait\xc0"));
    assert_true(text_is(parsed(bytes_of(&pack)).error, "busy: wait"));
    pack_fini(&pack);
}

static void any_encoding_of_the_envelope_will_do(void **state)
{
    (void)state;
    const struct text frames[] = {
        BYTES("\xdc\0\x04\0\x05\xa4ping\x90"),
        BYTES("\xdd\0\0\0\x04\xcc\0\xcd\0\x05\xa4ping\x90"),
        BYTES("\x94\xd0\0\xd1\0\x05\xc4\x04ping\x90"),
        BYTES("\x94\xca\0\0\0\0\xcb\x40\x14\0\0\0\0\0\0\xd9\x04ping\x90"),
    };
    for (size_t i = 0; i < COUNT(frames); i++) {
        struct message message = parsed(frames[i]);
        assert_int_equal(message.kind, MESSAGE_REQUEST);
        assert_int_equal(message.id, 5);
        assert_true(text_is(message.method, "ping"));
    }
}

static void other_values_are_no_messages(void **state)
{
    (void)state;
    const struct text frames[] = {
        BYTES("G"),
        BYTES("\x90"),
        BYTES("\x93\0\x01\xa4ping"),           /* no params */
        BYTES("\x94\x02\xa4ping\x90\x90"),     /* a notification with more */
        BYTES("\x94\x03\x01\xa4ping\x90"),     /* an unknown kind */
        BYTES("\x94\0\xff\xa4ping\x90"),       /* a negative id */
        BYTES("\x94\0\xa0\xa4ping\x90"),       /* text for an id */
        BYTES("\x94\0\x90\xa4ping\x90"),       /* a list for an id */
        BYTES("\x94\0\xc7\0\x01\xa4ping\x90"), /* an empty extension for an id */
        BYTES("\x94\0\x01\x07\x90"),           /* a number for a method */
        BYTES("\x94\x01\x01\x07\xc0"),         /* a number for an error */
    };
    struct message message;
    for (size_t i = 0; i < COUNT(frames); i++)
        assert_false(message_parse(frames[i].data, frames[i].size, &message));
    assert_false(message_may_start_with('G'));
}

static void the_first_param_is_found_if_it_is_text(void **state)
{
    (void)state;
    struct text name = {0};
    assert_true(message_first_text(&(struct message){.body = BYTES("\x92\xa1s\x01")}, &name));
    assert_true(text_is(name, "s"));

    assert_false(message_first_text(&(struct message){.body = BYTES("\x90")}, &name));
    assert_false(message_first_text(&(struct message){.body = BYTES("\x91\x01")}, &name));
    assert_false(message_first_text(&(struct message){.body = BYTES("\xa1s")}, &name));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_keeps_its_id_method_and_params),
        cmocka_unit_test(a_notification_has_no_id),
        cmocka_unit_test(a_reply_carries_its_result),
        cmocka_unit_test(an_error_starts_with_its_code),
        cmocka_unit_test(any_encoding_of_the_envelope_will_do),
        cmocka_unit_test(other_values_are_no_messages),
        cmocka_unit_test(the_first_param_is_found_if_it_is_text),
    };
    return cmocka_run_group_tests_name("message", tests, NULL, NULL);
}
