#include "proto/value.h"

#include <math.h>

#include "support.h"

static bool float_is_uint(double number, uint64_t *out)
{
    return value_uint(&(msgpack_object){MSGPACK_OBJECT_FLOAT64, {.f64 = number}}, out);
}

static void a_whole_float_counts_as_an_integer(void **state)
{
    (void)state;
    uint64_t number = 0;
    assert_true(float_is_uint(3, &number));

    const double others[] = {2.5, -1, 0x1p64, INFINITY, NAN};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_false(float_is_uint(others[i], &number));
    assert_int_equal(number, 3);
}

static void a_large_integer_stays_exact(void **state)
{
    (void)state;
    uint64_t number = 0;
    assert_true(value_uint(decoded(BYTES("\xcf\xff\xff\xff\xff\xff\xff\xff\xfe")), &number));
    assert_int_equal(number, UINT64_MAX - 1);
}

static void a_key_may_be_str_or_bin(void **state)
{
    (void)state;
    const msgpack_object *map = decoded(BYTES("\x83\x07\x01\xa1x\x02\xc4\x01y\xfd"));
    double x = 0;
    double y = 0;

    assert_true(value_number(value_get(map, "x"), &x) && x == 2);
    assert_true(value_number(value_get(map, "y"), &y) && y == -3);
    assert_null(value_get(map, "z"));
}

static void only_an_empty_list_counts_as_a_map(void **state)
{
    (void)state;
    msgpack_object_map map;
    assert_true(value_map(decoded(BYTES("\x90")), &map) && map.size == 0);
    assert_false(value_map(decoded(BYTES("\x91\x01")), &map));
}

static void a_missing_value_is_nil_and_of_no_other_type(void **state)
{
    (void)state;
    assert_true(value_is_nil(NULL));
    assert_string_equal(value_kind(NULL), "nil");
    assert_false(value_bool(NULL, &(bool){false}));
    assert_false(value_uint(NULL, &(uint64_t){0}));
    assert_false(value_text(NULL, &(struct text){0}));
    assert_false(value_list(NULL, &(msgpack_object_array){0}));
    assert_null(value_get(NULL, "x"));
}

static void a_map_counts_its_entries_while_its_buffer_grows(void **state)
{
    (void)state;
    struct pack pack = {0};
    struct pack_entries map = pack_entries(&pack);
    for (int i = 0; i < 300; i++)
        pack_int(pack_key(&map, "key"), i);

    assert_int_equal(decoded(bytes_of(&pack))->via.map.size, 300);
    pack_fini(&pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_float_counts_as_an_integer),
        cmocka_unit_test(a_large_integer_stays_exact),
        cmocka_unit_test(a_key_may_be_str_or_bin),
        cmocka_unit_test(only_an_empty_list_counts_as_a_map),
        cmocka_unit_test(a_missing_value_is_nil_and_of_no_other_type),
        cmocka_unit_test(a_map_counts_its_entries_while_its_buffer_grows),
    };
    return cmocka_run_group_tests_name("value", tests, NULL, NULL);
}
