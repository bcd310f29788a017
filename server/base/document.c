#include "base/document.h"

#include "base/failure.h"
#include "proto/frame.h"

int document_init(struct document *document, struct text encoded, struct error *error)
{
    *document = (struct document){0};
    struct frame_scanner scanner = {0};
    enum frame_status status =
        frame_scan(&scanner, FRAME_REQUEST_LIMITS, encoded.data, encoded.size);
    if (status != FRAME_COMPLETE)
        return error_set(error, SHOAL_EINVALID, "%s", frame_status_text(status));
    pack_raw(&document->encoded, encoded.data, scanner.size);
    document->zone = msgpack_zone_new(scanner.values * sizeof(msgpack_object) + 64);
    if (document->encoded.failed || !document->zone ||
        msgpack_unpack(document->encoded.data, scanner.size, NULL, document->zone,
                       &document->root) != MSGPACK_UNPACK_SUCCESS)
        return error_no_memory(error);
    return 0;
}

void document_fini(struct document *document)
{
    msgpack_zone_free(document->zone);
    pack_fini(&document->encoded);
}
