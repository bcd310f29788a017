/* Bytes are cut into the same frames however they arrive, and msgpack-c agrees on where each ends.
 *
 *     input  the size of a read (1 byte), KiB of zeros to insert (1), where to (1), the stream */
#include <sys/param.h>

#include "proto/message.h"
#include "target.h"
#include "tests/unit/server/reception.h"

#define HEAD_BYTES 3

static void check_frame(struct reception *reception, struct text frame, bool owned)
{
    (void)reception, (void)owned;
    msgpack_zone zone;
    msgpack_object value;
    require(msgpack_zone_init(&zone, 1024));
    require(msgpack_unpack(frame.data, frame.size, NULL, &zone, &value) == MSGPACK_UNPACK_SUCCESS);
    struct message message;
    if (message_parse(frame.data, frame.size, &message)) {
        message_first_text(&message, &(struct text){0});
        require(message_decode_body(&message, &zone, &value));
    }
    msgpack_zone_destroy(&zone);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < HEAD_BYTES)
        return 0;
    size_t zeros = (size_t)data[1] << 10; /* they make large frames of small inputs */
    size_t before = MIN(data[2], size - HEAD_BYTES);
    size_t total = size - HEAD_BYTES + zeros;
    char *stream = calloc(total + 1, 1);
    require(stream);
    memcpy(stream, data + HEAD_BYTES, before);
    memcpy(stream + before + zeros, data + HEAD_BYTES + before, size - HEAD_BYTES - before);

    struct reception whole = {SIZE_MAX, SIZE_MAX, .on_frame = check_frame};
    struct reception cut = {.first_read = data[0] + 1U, .later_reads = data[0] + 1U + zeros / 16};
    require(receive(&whole, (struct text){stream, total}) ==
            receive(&cut, (struct text){stream, total}));
    require(whole.frames == cut.frames && whole.bytes == cut.bytes);
    free(stream);
    return 0;
}
