#include "server.h"

#include <stdlib.h>

static struct rig *server;

static void stop_server(void)
{
    rig_free(server);
}

struct rig *target_server(void)
{
    if (!server) {
        server = rig_new(1);
        atexit(stop_server);
    }
    return server;
}

void target_clear(struct rig *rig, void (*check)(struct rig *rig, json_t *name))
{
    json_t *list = rig_ask(rig, "list", json_array());
    const json_t *sessions = json_object_get(list, "sessions");
    for (size_t i = 0; i < json_array_size(sessions); i++) {
        json_t *name = json_object_get(json_array_get(sessions, i), "name");
        if (check)
            check(rig, name);
        json_decref(rig_ask(rig, "drop", json_pack("[O]", name)));
    }
    json_decref(list);
}
