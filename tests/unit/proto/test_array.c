#include "proto/array.h"

#include <math.h>

#include "support.h"

static const double items[] = {1, -2.5, 1e100, 0, 5, 6};
static const struct array matrix = {ARRAY_F64, 2, 3, 2, items};

/* Parses {"type": type, "shape": shape, "data": that many zeros}. */
static int parse(const char *type, struct text shape, size_t n_bytes, struct error *error)
{
    static const char zeros[64];
    struct pack pack = {0};
    struct pack_entries map = pack_entries(&pack);
    pack_string(pack_key(&map, "type"), type);
    pack_raw(pack_key(&map, "shape"), shape.data, shape.size);
    pack_text(pack_key(&map, "data"), (struct text){zeros, n_bytes});
    int status = array_parse(decoded(bytes_of(&pack)), &(struct array){0}, error);
    pack_fini(&pack);
    return status;
}

static double converted(enum array_type type, const void *item)
{
    char unaligned[9];
    memcpy(unaligned + 1, item, array_item_size(type));
    double value;
    array_to_doubles(&(struct array){type, 1, 1, 1, unaligned + 1}, &value);
    return value;
}

static void a_packed_array_reads_back_the_same(void **state)
{
    (void)state;
    struct pack pack = {0};
    array_pack(&pack, &matrix, true);
    const msgpack_object *value = decoded(bytes_of(&pack));
    struct array array;

    assert_true(array_is_packed(value));
    assert_int_equal(array_parse(value, &array, &(struct error){0}), 0);

    assert_true(array.type == ARRAY_F64 && array.rank == 2);
    assert_true(array.rows == 3 && array.columns == 2);
    assert_memory_equal(array.data, items, sizeof items);
    pack_fini(&pack);
}

static void a_plain_array_is_a_list_or_a_list_of_rows(void **state)
{
    (void)state;
    const int64_t labels[] = {1, -1, 2, 3};
    struct pack pack = {0};

    array_pack(&pack, &(struct array){ARRAY_I64, 1, 2, 1, labels}, false);
    array_pack(&pack, &(struct array){ARRAY_I64, 2, 2, 2, labels}, false);
    array_pack(&pack, &(struct array){ARRAY_F64, 2, 0, 2, NULL}, false);

    assert_bytes_equal(bytes_of(&pack), BYTES("\x92\x01\xff"
                                              "\x92\x92\x01\xff\x92\x02\x03"
                                              "\x90"));
    pack_fini(&pack);
}

static void every_type_converts_from_any_address(void **state)
{
    (void)state;
    assert_true(converted(ARRAY_F32, &(float){0.1F}) == 0.1F);
    assert_true(converted(ARRAY_F64, &(double){0.1}) == 0.1);
    assert_true(converted(ARRAY_I32, &(int32_t){INT32_MIN}) == INT32_MIN);
    assert_true(converted(ARRAY_I64, &(int64_t){1LL << 53}) == 0x1p53);
}

static void half_floats_convert_exactly(void **state)
{
    (void)state;
    const struct {
        uint16_t bits;
        double value;
    } halves[] = {
        {0x0000, 0},      {0x0001, 0x1p-24},  {0x03ff, 0x3ffp-24}, {0x0400, 0x1p-14},
        {0x3c00, 1},      {0xc100, -2.5},     {0x3555, 0x555p-12}, {0x7bff, 65504},
        {0xfbff, -65504}, {0x7c00, INFINITY}, {0xfc00, -INFINITY},
    };
    for (size_t i = 0; i < COUNT(halves); i++)
        assert_true(converted(ARRAY_F16, &halves[i].bits) == halves[i].value);
    assert_true(isnan(converted(ARRAY_F16, &(uint16_t){0x7e00})));
}

static void a_bad_type_shape_or_size_is_named(void **state)
{
    (void)state;
    const struct {
        const char *type;
        struct text shape;
        size_t n_bytes;
        const char *named;
    } cases[] = {
        {">f4", BYTES("\x91\x01"), 4, ">f4"},
        {"<f4", BYTES("\x90"), 4, "shape must"},
        {"<f4", BYTES("\x93\x01\x01\x01"), 4, "shape must"},
        {"<f4", BYTES("\x92\xff\xff"), 4, "shape must"},
        {"<f4", BYTES("\x92\xcf\x40\0\0\0\0\0\0\0\x04"), 0, "shape must"}, /* would overflow */
        {"<f4", BYTES("\x92\x02\x02"), 15, "needs 16 bytes"},
    };
    struct error error;
    assert_int_equal(parse("<f4", BYTES("\x92\x02\x02"), 16, &error), 0);
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(parse(cases[i].type, cases[i].shape, cases[i].n_bytes, &error),
                         SHOAL_EINVALID);
        assert_non_null(strstr(error.text, cases[i].named));
    }
}

static void a_record_with_a_type_and_numeric_data_is_not_packed(void **state)
{
    (void)state;
    struct pack pack = {0};
    struct pack_entries record = pack_entries(&pack);
    pack_string(pack_key(&record, "type"), "pump");
    pack_double(pack_key(&record, "data"), 20.5);

    assert_false(array_is_packed(decoded(bytes_of(&pack))));
    pack_fini(&pack);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packed_array_reads_back_the_same),
        cmocka_unit_test(a_plain_array_is_a_list_or_a_list_of_rows),
        cmocka_unit_test(every_type_converts_from_any_address),
        cmocka_unit_test(half_floats_convert_exactly),
        cmocka_unit_test(a_bad_type_shape_or_size_is_named),
        cmocka_unit_test(a_record_with_a_type_and_numeric_data_is_not_packed),
    };
    return cmocka_run_group_tests_name("array", tests, NULL, NULL);
}
