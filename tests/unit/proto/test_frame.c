#include "proto/frame.h"

#include <stdlib.h>

#include "support.h"

#define SEED 20

static unsigned short random_state[3] = {SEED};

static size_t random_below(size_t n)
{
    return (size_t)nrand48(random_state) % n;
}

static void append_random_bytes(struct pack *pack, size_t n)
{
    for (size_t i = 0; i < n; i++)
        pack_raw(pack, &(uint8_t){random_below(256)}, 1);
}

/* Writes `length` in 1 (unless `is_container`), 2 or 4 bytes; `first` marks the shortest. */
static void append_length(struct pack *pack, uint8_t first, bool is_container, size_t length)
{
    size_t choice = random_below(is_container ? 2 : 3);
    pack_raw(pack, &(uint8_t){first + choice}, 1);
    for (size_t width = (size_t)1 << (choice + is_container); width-- > 0;)
        pack_raw(pack, &(uint8_t){length >> 8 * width}, 1);
}

static void append_random_scalar(struct pack *pack)
{
    static const struct {
        uint8_t first, following;
    } fixed[] = {
        {0x00, 0}, {0x7f, 0}, {0xe0, 0}, {0xff, 0},  {0xc0, 0}, {0xc2, 0}, {0xc3, 0},  {0xca, 4},
        {0xcb, 8}, {0xcc, 1}, {0xcd, 2}, {0xce, 4},  {0xcf, 8}, {0xd0, 1}, {0xd1, 2},  {0xd2, 4},
        {0xd3, 8}, {0xd4, 2}, {0xd5, 3}, {0xd8, 17}, {0xd6, 5}, {0xd7, 9}, {0xbf, 31}, {0xa0, 0},
    };
    enum {
        BIN8 = 0xc4,
        EXT8 = 0xc7,
        STR8 = 0xd9
    };
    static const uint8_t sized[] = {BIN8, EXT8, STR8};

    if (random_below(4) > 0) {
        size_t i = random_below(COUNT(fixed));
        pack_raw(pack, &fixed[i].first, 1);
        append_random_bytes(pack, fixed[i].following);
    } else {
        uint8_t first = sized[random_below(COUNT(sized))];
        size_t length = random_below(2) ? random_below(3) : random_below(256);
        append_length(pack, first, false, length);
        append_random_bytes(pack, length + (first == EXT8));
    }
}

static void append_random_value(struct pack *pack, unsigned depth)
{
    if (depth == 0 || random_below(3) == 0) {
        append_random_scalar(pack);
        return;
    }
    bool is_map = random_below(2);
    size_t length = random_below(4);
    if (random_below(2))
        append_length(pack, is_map ? 0xde : 0xdc, true, length);
    else
        (is_map ? pack_map : pack_list)(pack, length);
    for (size_t i = 0; i < length * (is_map ? 2 : 1); i++)
        append_random_value(pack, depth - 1);
}

/* Scans a copy of exactly `size` bytes, so that ASan sees a read past the end. */
static enum frame_status scan_prefix(struct frame_scanner *scanner, const char *data, size_t size)
{
    char *copy = malloc(size + 1);
    assert_non_null(copy);
    memcpy(copy + 1, data, size);
    enum frame_status status = frame_scan(scanner, FRAME_REQUEST_LIMITS, copy + 1, size);
    free(copy);
    return status;
}

static enum frame_status scan(struct text bytes, struct frame_limits limits)
{
    return frame_scan(&(struct frame_scanner){0}, limits, bytes.data, bytes.size);
}

static void a_frame_cut_anywhere_ends_where_msgpack_c_says(void **state)
{
    (void)state;
    print_message("seed %d\n", SEED);
    for (int round = 0; round < 1000; round++) {
        struct pack pack = {0};
        append_random_value(&pack, 4);
        size_t size = pack.size;
        assert_non_null(decoded(bytes_of(&pack)));
        append_random_bytes(&pack, 9);

        struct frame_scanner bytewise = {0};
        for (size_t cut = 0; cut < size; cut++) {
            assert_int_equal(scan_prefix(&bytewise, pack.data, cut), FRAME_PARTIAL);
            assert_in_range(bytewise.size, 0, size);

            struct frame_scanner in_two = {0};
            assert_int_equal(scan_prefix(&in_two, pack.data, cut), FRAME_PARTIAL);
            assert_int_equal(scan_prefix(&in_two, pack.data, pack.size), FRAME_COMPLETE);
            assert_int_equal(in_two.size, size);
        }
        assert_int_equal(scan_prefix(&bytewise, pack.data, size), FRAME_COMPLETE);
        assert_int_equal(bytewise.size, size);
        pack_fini(&pack);
    }
}

static void noise_that_the_scanner_passes_decodes(void **state)
{
    (void)state;
    for (int round = 0; round < 20000; round++) {
        struct pack pack = {0};
        append_random_bytes(&pack, 40);
        assert_non_null(pack.data);
        struct frame_scanner scanner = {0};
        if (scan_prefix(&scanner, pack.data, pack.size) == FRAME_COMPLETE)
            assert_non_null(decoded((struct text){pack.data, scanner.size}));
        pack_fini(&pack);
    }
}

static void the_unused_byte_is_malformed(void **state)
{
    (void)state;
    assert_int_equal(scan(BYTES("\x92\x01\xc1"), FRAME_REQUEST_LIMITS), FRAME_MALFORMED);
}

static void a_huge_claim_fails_on_its_header_alone(void **state)
{
    (void)state;
    const struct frame_limits limits = FRAME_REQUEST_LIMITS;
    assert_int_equal(scan(BYTES("\xc6\xff\xff\xff\xff"), limits), FRAME_TOO_LARGE);
    assert_int_equal(scan(BYTES("\xdb\x04\0\0\0"), limits), FRAME_TOO_LARGE);
    assert_int_equal(scan(BYTES("\xdd\xff\xff\xff\xff"), limits), FRAME_TOO_MANY_VALUES);
    assert_int_equal(scan(BYTES("\xdf\x80\0\0\0"), (struct frame_limits){SIZE_MAX, SIZE_MAX}),
                     FRAME_TOO_MANY_VALUES);
}

static void limits_cover_the_whole_frame_and_may_be_reached(void **state)
{
    (void)state;
    const struct text frame = BYTES("\x92\x81\x01\x02\xa2hi"); /* [{1: 2}, "hi"] */
    assert_int_equal(scan(frame, (struct frame_limits){7, 4}), FRAME_COMPLETE);
    assert_int_equal(scan(frame, (struct frame_limits){6, 4}), FRAME_TOO_LARGE);
    assert_int_equal(scan(frame, (struct frame_limits){7, 3}), FRAME_TOO_MANY_VALUES);
}

static void nesting_may_reach_its_limit_but_not_pass_it(void **state)
{
    (void)state;
    char nested[LIMIT_FRAME_DEPTH + 2] = {0};
    memset(nested, 0x91, sizeof nested - 1);
    const struct text at_limit = {nested + 1, sizeof nested - 1};

    assert_int_equal(scan(at_limit, FRAME_REQUEST_LIMITS), FRAME_COMPLETE);
    assert_non_null(decoded(at_limit));
    assert_int_equal(scan((struct text){nested, sizeof nested}, FRAME_REQUEST_LIMITS),
                     FRAME_TOO_DEEP);
}

static void no_bytes_need_no_buffer(void **state)
{
    (void)state;
    struct frame_scanner scanner = {0};
    assert_int_equal(frame_scan(&scanner, FRAME_REQUEST_LIMITS, NULL, 0), FRAME_PARTIAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_bytes_need_no_buffer),
        cmocka_unit_test(a_frame_cut_anywhere_ends_where_msgpack_c_says),
        cmocka_unit_test(noise_that_the_scanner_passes_decodes),
        cmocka_unit_test(the_unused_byte_is_malformed),
        cmocka_unit_test(a_huge_claim_fails_on_its_header_alone),
        cmocka_unit_test(limits_cover_the_whole_frame_and_may_be_reached),
        cmocka_unit_test(nesting_may_reach_its_limit_but_not_pass_it),
    };
    return cmocka_run_group_tests_name("frame", tests, NULL, NULL);
}
