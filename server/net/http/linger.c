#include "net/http/linger.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/queue.h"

#define LINGER_MS 5000

static void on_closed(uv_handle_t *tcp)
{
    container_of(tcp, struct linger_slot, tcp)->deadline_ms = 0;
}

static void let_go(uv_handle_t *tcp)
{
    if (!uv_is_closing(tcp))
        uv_close(tcp, on_closed);
}

static void on_allocate(uv_handle_t *tcp, size_t suggested, uv_buf_t *space)
{
    (void)suggested;
    struct lingering *lingering = tcp->data;
    *space = uv_buf_init(lingering->sink, sizeof lingering->sink);
}

static void on_read(uv_stream_t *tcp, ssize_t size, const uv_buf_t *space)
{
    (void)space;
    if (size < 0)
        let_go((uv_handle_t *)tcp);
}

void lingering_add(struct lingering *lingering, uv_loop_t *loop, int socket)
{
    struct linger_slot *slot = lingering->slots;
    while (slot < lingering->slots + LINGER_SLOTS && slot->deadline_ms)
        slot++;
    int twin = slot < lingering->slots + LINGER_SLOTS ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (twin < 0)
        return;
    slot->deadline_ms = uv_now(loop) + LINGER_MS;
    uv_tcp_init(loop, &slot->tcp);
    slot->tcp.data = lingering;
    if (uv_tcp_open(&slot->tcp, twin) == 0)
        uv_read_start((uv_stream_t *)&slot->tcp, on_allocate, on_read);
    else
        close(twin);
}

void lingering_expire(struct lingering *lingering, uint64_t now_ms)
{
    for (struct linger_slot *slot = lingering->slots; slot < lingering->slots + LINGER_SLOTS;
         slot++)
        if (slot->deadline_ms && now_ms > slot->deadline_ms)
            let_go((uv_handle_t *)&slot->tcp);
}
