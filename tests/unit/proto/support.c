#include "support.h"

const msgpack_object *decoded(struct text bytes)
{
    static msgpack_unpacked latest;
    size_t used = 0;
    assert_int_equal(msgpack_unpack_next(&latest, bytes.data, bytes.size, &used),
                     MSGPACK_UNPACK_SUCCESS);
    assert_int_equal(used, bytes.size);
    return &latest.data;
}
