#include "reception.h"

#include <sys/param.h>

#include "require.h"

static enum frame_status take_frames(struct reception *reception, struct inbound *inbound,
                                     struct text stream)
{
    struct text frame;
    char *buffer;
    enum frame_status status;
    while ((status = inbound_next(inbound, FRAME_REQUEST_LIMITS, &frame, &buffer)) ==
           FRAME_COMPLETE) {
        require(frame.size <= stream.size - reception->bytes);
        require(memcmp(frame.data, stream.data + reception->bytes, frame.size) == 0);
        if (reception->on_frame)
            reception->on_frame(reception, frame, buffer != NULL);
        reception->frames++;
        reception->bytes += frame.size;
        free(buffer);
    }
    return status;
}

enum frame_status receive(struct reception *reception, struct text stream)
{
    static char shared[INBOUND_SHARED_BYTES];
    struct inbound inbound = {0};
    enum frame_status status = FRAME_PARTIAL;
    for (size_t done = 0, size; done < stream.size && status == FRAME_PARTIAL; done += size) {
        char *space = inbound_space(&inbound, shared, &size);
        require(space && size > 0);
        size = MIN(size, done ? reception->later_reads : reception->first_read);
        size = MIN(size, stream.size - done);
        memcpy(space, stream.data + done, size);
        inbound.end += size;
        status = take_frames(reception, &inbound, stream);

        size_t used = inbound.shared ? inbound.end : 0;
        require(inbound_put_aside(&inbound));
        memset(shared, 0xc1, used); /* another connection reads */
    }
    inbound_fini(&inbound);
    return status;
}
