/* The command line's readers of CSV, JSON Lines and .npy.
 *
 *     input  a bit for each option (1 byte), the file
 *
 * They give up on a bad file by ending the program, so this stands in for report.c. */
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>
#include <setjmp.h>
#include <stdarg.h>

#include "client/cli/input/input.h"
#include "client/cli/report.h"
#include "target.h"

#define LARGE_BYTES 4096

static jmp_buf given_up;
static struct input *opened;
static void *large_blocks[64];
static size_t n_large_blocks;

/* Formatting a message reads its arguments. */
#define FORMAT_MESSAGE(format)                                 \
    do {                                                       \
        char message[4096];                                    \
        va_list arguments;                                     \
        va_start(arguments, format);                           \
        vsnprintf(message, sizeof message, format, arguments); \
        va_end(arguments);                                     \
    } while (0)

void note(const char *format, ...)
{
    FORMAT_MESSAGE(format);
}

void fail(const char *format, ...)
{
    FORMAT_MESSAGE(format);
    longjmp(given_up, 1);
}

void fail_usage(const char *format, ...) __attribute__((alias("fail")));

/* Tells which input to close, even if input_open never returns it. */
void __real_source_open(struct source *source, const char *path);
void __wrap_source_open(struct source *source, const char *path);
void __wrap_source_open(struct source *source, const char *path)
{
    opened = (struct input *)((char *)source - offsetof(struct input, source));
    __real_source_open(source, path);
}

/* Giving up abandons what only the stack points to. The large blocks of that would soon add up. */
void *__real_allocate_zeroed(size_t n, size_t size);
void *__wrap_allocate_zeroed(size_t n, size_t size);
void *__wrap_allocate_zeroed(size_t n, size_t size)
{
    void *block = __real_allocate_zeroed(n, size);
    if (n * size >= LARGE_BYTES && n_large_blocks < COUNT(large_blocks))
        large_blocks[n_large_blocks++] = block;
    return block;
}

static void free_abandoned_blocks(void)
{
    for (size_t i = 0; i < n_large_blocks; i++)
        if (__sanitizer_get_ownership(large_blocks[i]))
            free(large_blocks[i]);
    n_large_blocks = 0;
}

static struct input_options options_of(uint8_t bits)
{
    static const char *const names[] = {"x", "y", "-999"};
    return (struct input_options){
        .keeps_text = bits & 1,
        .weights = bits & 2 ? "w" : NULL,
        .columns = {names, (bits & 12) == 4 ? 2 : 0},
        .excluded = {names, (bits & 12) == 8 ? 1 : 0},
        .fields = {names, (bits & 12) == 12 ? 2 : 0},
        .dims = (bits & 12) == 12 || bits & 16 ? 2 : 0,
        .missing = {names + 2, bits & 32 ? 1 : 0},
        .separator = bits & 64 ? ';' : 0,
        .decimal = bits & 64 ? ',' : 0,
        .has_header_line = bits & 128,
        .header_line = bits & 1 ? 2 : 0,
    };
}

static void read_all(struct input *input)
{
    for (bool more = true; more;) {
        struct shoal_batch batch;
        struct origin origin;
        more = input_read(input, &batch, &origin);
        size_t width = batch.dims * (batch.type == SHOAL_F32 ? sizeof(float) : sizeof(double));
        struct pack sent = {0};
        pack_raw(&sent, batch.points, batch.n_points * width);
        for (size_t row = 0; origin.text_ends && row < origin.n_rows; row++)
            pack_text(&sent, origin_text(&origin, row));
        pack_fini(&sent);
        origin_fini(&origin);
    }
    input_check_whole(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;
    struct input_options options = options_of(data[0]);
    options.path = target_file(data + 1, size - 1);
    __lsan_disable(); /* a program that is ending frees nothing */
    if (setjmp(given_up) == 0)
        read_all(input_open(&options));
    input_close(opened);
    free_abandoned_blocks();
    __lsan_enable();
    return 0;
}
