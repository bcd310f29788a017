#include "proto/message.h"
#include "reception.h"
#include "support.h"

#define LARGE_BYTES 200000

/* A notification that carries so many bytes. */
static void append_frame(struct pack *stream, size_t size)
{
    message_pack_notification(stream, "add");
    pack_list(stream, 3);
    pack_double(stream, 1.5);
    pack_bin(stream, size);
    char *bytes = pack_extend(stream, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(i * 7);
    pack_map(stream, 1);
    pack_string(stream, "seq");
    pack_uint(stream, 1U << 20);
}

static void assert_received(const struct pack *stream, size_t first, size_t later, size_t frames)
{
    struct reception reception = {.first_read = first, .later_reads = later};
    assert_int_equal(receive(&reception, (struct text){stream->data, stream->size}), FRAME_PARTIAL);
    assert_int_equal(reception.frames, frames);
    assert_int_equal(reception.bytes, stream->size);
}

static void small_frames_may_be_cut_at_any_byte(void **state)
{
    (void)state;
    struct pack stream = {0};
    append_frame(&stream, 0);
    append_frame(&stream, 300);
    append_frame(&stream, 5);
    for (size_t cut = 1; cut <= stream.size; cut++) {
        assert_received(&stream, cut, SIZE_MAX, 3);
        assert_received(&stream, cut, cut, 3);
    }
    pack_fini(&stream);
}

static void large_frames_may_be_cut_around_any_head(void **state)
{
    (void)state;
    const size_t sizes[] = {3, LARGE_BYTES, 50000, 3, LARGE_BYTES};
    size_t ends[COUNT(sizes)];
    struct pack stream = {0};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        append_frame(&stream, sizes[i]);
        ends[i] = stream.size;
    }
    for (size_t i = 0; i < COUNT(sizes); i++)
        for (size_t cut = ends[i] - 24; cut < ends[i] + 24; cut++)
            assert_received(&stream, 1, cut - 1, COUNT(sizes));
    pack_fini(&stream);
}

static void assert_owned_if_large(struct reception *reception, struct text frame, bool owned)
{
    (void)reception;
    assert_int_equal(owned, frame.size > LARGE_BYTES);
}

static void a_large_frame_comes_with_its_buffer_even_byte_by_byte(void **state)
{
    (void)state;
    struct pack stream = {0};
    append_frame(&stream, LARGE_BYTES);
    append_frame(&stream, 3);
    struct reception reception = {1, 1, .on_frame = assert_owned_if_large};
    receive(&reception, (struct text){stream.data, stream.size});
    assert_int_equal(reception.frames, 2);
    pack_fini(&stream);
}

static void a_bad_frame_is_refused_after_the_good_ones_before_it(void **state)
{
    (void)state;
    static const struct {
        const char *bytes;
        enum frame_status status;
    } cases[] = {
        {"GET / HTTP/1.1", FRAME_MALFORMED},
        {"\x93\xc1", FRAME_MALFORMED},
        {"\x93\xc6\x7f\xff\xff\xff", FRAME_TOO_LARGE},
        {"\x93\xdd\x7f\xff\xff\xff", FRAME_TOO_MANY_VALUES},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct pack stream = {0};
        append_frame(&stream, 3);
        pack_raw(&stream, cases[i].bytes, strlen(cases[i].bytes));
        struct reception reception = {.first_read = 1, .later_reads = 1};
        assert_int_equal(receive(&reception, (struct text){stream.data, stream.size}),
                         cases[i].status);
        assert_int_equal(reception.frames, 1);
        pack_fini(&stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_frames_may_be_cut_at_any_byte),
        cmocka_unit_test(large_frames_may_be_cut_around_any_head),
        cmocka_unit_test(a_large_frame_comes_with_its_buffer_even_byte_by_byte),
        cmocka_unit_test(a_bad_frame_is_refused_after_the_good_ones_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
