#include "proto/text.h"

#include "proto/error.h"
#include "support.h"

static void utf8_without_controls_is_printable(void **state)
{
    (void)state;
    assert_true(text_is_printable(text_of("pump 17/été 水 🐟")));
}

static void controls_and_broken_utf8_are_not(void **state)
{
    (void)state;
    const struct text texts[] = {
        BYTES("x\0y"),
        BYTES("\n"),
        BYTES("\x7f"),
        BYTES("\xc2\x9b"),         /* a C1 control */
        BYTES("\xc0\xaf"),         /* overlong */
        BYTES("\xed\xa0\x80"),     /* a surrogate */
        BYTES("\xf4\x90\x80\x80"), /* past U+10FFFF */
        {"水", 2},                 /* cut short */
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_false(text_is_printable(texts[i]));
}

static void an_error_quotes_any_input_printably(void **state)
{
    (void)state;
    struct error error;

    assert_int_equal(error_set(&error, SHOAL_EINVALID, "no %s", "é\x1b[0m\xff"), SHOAL_EINVALID);

    assert_string_equal(error.text, "no é?[0m?");
}

static void an_error_may_wrap_its_own_text(void **state)
{
    (void)state;
    struct error error = {SHOAL_ESTORAGE, "the disk is full"};

    error_format(&error, error.code, "cannot add: %s", error.text);

    assert_string_equal(error.text, "cannot add: the disk is full");
}

static void every_code_is_found_again_from_its_name(void **state)
{
    (void)state;
    for (int code = SHOAL_EINVALID; code >= SHOAL_ENOMEM; code--) {
        struct error error;
        error_format(&error, code, "%s: why: because", shoal_code_name(code));
        assert_int_equal(error_code_parse(error.text, strlen(error.text)), code);
    }
    assert_int_equal(error_code_parse("ok: fine", 8), SHOAL_EPROTOCOL);
    assert_int_equal(error_code_parse("busy", 4), SHOAL_EPROTOCOL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf8_without_controls_is_printable),
        cmocka_unit_test(controls_and_broken_utf8_are_not),
        cmocka_unit_test(an_error_quotes_any_input_printably),
        cmocka_unit_test(an_error_may_wrap_its_own_text),
        cmocka_unit_test(every_code_is_found_again_from_its_name),
    };
    return cmocka_run_group_tests_name("text", tests, NULL, NULL);
}
