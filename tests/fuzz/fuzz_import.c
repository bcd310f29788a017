/* A capture behind a valid checksum. Whatever `import` accepts must be safe to use. */
#include "base/checksum.h"
#include "part.h"
#include "server.h"
#include "target.h"

#define MAX_DIMS 16
#define ROWS 24

static json_t *import(struct rig *rig, const uint8_t *capture, size_t size)
{
    struct pack part = {0};
    pack_raw(&part, PART_HEAD, PART_HEAD_BYTES);
    pack_raw(&part, capture, size);
    uint64_t sum = checksum(part.data, part.size, 0);
    pack_raw(&part, &sum, sizeof sum);
    json_t *params = json_pack("[so]", "a", json_stringn_nocheck(part.data, part.size));
    pack_fini(&part);
    return rig_call(rig, "import", params);
}

static json_t *points(size_t dims)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < ROWS; i++) {
        json_t *row = json_array();
        for (size_t j = 0; j < dims; j++)
            json_array_append_new(row, json_integer((json_int_t)((i * i + 7 * j) % 53)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static void use(struct rig *rig, size_t dims)
{
    rig_send(rig, "assign", json_pack("[so{sisb}]", "a", points(dims), "top", 2, "explain", true));
    rig_send(rig, "labels", json_of("['a']"));
    rig_send(rig, "merge", json_of("['b', ['a']]"));
    rig_send(rig, "add", json_pack("[so{sbsi}]", "a", points(dims), "assign", true, "time", 9000));
    rig_send(rig, "centers", json_of("['a', {'examples': 2}]"));
    rig_send(rig, "centers", json_of("['a', {'on': 'kept', 'k': 2}]"));
    rig_send(rig, "merge", json_of("['a', ['b']]"));
    rig_send(rig, "summary", json_of("['a']"));
    rig_send(rig, "copy", json_of("['b', 'a', {'replace': true}]"));
    rig_settle(rig);
    json_decref(rig_take_output(rig));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct rig *rig = target_server();
    json_t *outcome = import(rig, data, size);
    if (outcome_code(outcome) == 0) {
        double dims = json_number_at(outcome, "dims");
        use(rig, dims > 0 && dims <= MAX_DIMS ? (size_t)dims : 2);
        target_clear(rig, NULL);
    }
    json_decref(outcome);
    return 0;
}
