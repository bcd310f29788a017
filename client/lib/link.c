#include "client/lib/link.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/clock.h"
#include "proto/address.h"

#define READ_BYTES (256U << 10)
#define PROBE_SECONDS 10

/* A reply may outgrow any request: the largest is a whole summary. */
#define REPLY_LIMITS ((struct frame_limits){UINT32_MAX, 2 * (size_t)LIMIT_SUMMARY_VALUES})

static bool wait_for(struct pollfd *wanted, nfds_t n, int64_t deadline_ms)
{
    int ready;
    do
        ready = poll(wanted, n, clock_left_ms(deadline_ms));
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

/* A watch sends nothing, so only probes can tell it that the server's machine is gone. */
static void set_options(int fd)
{
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPIDLE, &(int){PROBE_SECONDS}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_KEEPINTVL, &(int){PROBE_SECONDS}, sizeof(int));
}

/* Returns 0 or an errno value. */
static int connect_to(int fd, const struct addrinfo *peer, int64_t deadline_ms)
{
    if (connect(fd, peer->ai_addr, peer->ai_addrlen) != 0 && errno != EINPROGRESS)
        return errno;
    if (!wait_for(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, deadline_ms))
        return ETIMEDOUT;
    int cause = 0;
    getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    return cause;
}

static int open_socket(struct link *link, const struct addrinfo *peer, int64_t deadline_ms)
{
    int fd = socket(peer->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    int cause = connect_to(fd, peer, deadline_ms);
    if (cause) {
        close(fd);
        return cause;
    }
    set_options(fd);
    *link = (struct link){.is_open = true, .socket = fd};
    return 0;
}

static int open_any(struct link *link, const char *address, int64_t deadline_ms,
                    struct error *error)
{
    struct addrinfo *peers;
    int code = address_resolve(address, &peers, error);
    if (code)
        return code;
    int cause = 0;
    for (const struct addrinfo *peer = peers; peer && !link->is_open; peer = peer->ai_next)
        cause = open_socket(link, peer, deadline_ms);
    freeaddrinfo(peers);
    if (cause)
        return error_set(error, SHOAL_ECONNECTION, "cannot connect to %s: %s", address,
                         strerror(cause));
    return 0;
}

static int await(const struct link *link, int events, int64_t deadline_ms, struct error *error)
{
    if (wait_for(&(struct pollfd){.fd = link->socket, .events = (short)events}, 1, deadline_ms))
        return 0;
    return error_set(error, SHOAL_ECONNECTION, "the server did not greet in time");
}

static int start_tls(struct link *link, const char *address, const char *ca_file,
                     int64_t deadline_ms, struct error *error)
{
    int code = secure_init(&link->secure, link->socket, address, ca_file, error);
    while (code == 0 && (code = secure_shake_hands(&link->secure, error)) > 0)
        code = await(link, code, deadline_ms, error);
    return code;
}

/* A server that is busy may be tried again. */
static int take_error(struct text text, struct error *error)
{
    int code = error_code_parse(text.data, text.size);
    size_t skipped = code == SHOAL_EPROTOCOL ? 0 : strlen(shoal_code_name(code)) + 1;
    skipped += skipped < text.size && text.data[skipped] == ' ';
    error_format(error, code == SHOAL_EBUSY ? SHOAL_ECONNECTION : code, "%.*s",
                 (int)(text.size - skipped), text.data + skipped);
    return error->code;
}

int link_read_refusal(const struct message *message, struct error *error)
{
    struct text text;
    if (message->kind != MESSAGE_NOTIFICATION || !text_is(message->method, "error") ||
        !message_first_text(message, &text))
        return 0;
    return take_error(text, error);
}

static int read_welcome(struct link *link, int64_t deadline_ms, struct error *error)
{
    struct text frame;
    struct message message;
    enum frame_status status = FRAME_PARTIAL;
    while (status == FRAME_PARTIAL) {
        if (await(link, POLLIN, deadline_ms, error) < 0 || link_read(link, error) < 0)
            return error->code;
        status = link_take(link, &frame);
    }
    if (status != FRAME_COMPLETE || !message_parse(frame.data, frame.size, &message))
        return error_set(error, SHOAL_EPROTOCOL, "the server does not answer as shoald does");
    return message.error.data ? take_error(message.error, error)
                              : link_read_refusal(&message, error);
}

/* The request is so small that a new socket takes all of it. */
static int show_token(struct link *link, const char *token, int64_t deadline_ms,
                      struct error *error)
{
    struct pack request = {0};
    message_pack_request(&request, 0, "auth");
    pack_list(&request, 1);
    pack_string(&request, token);
    int code = request.failed ? error_set(error, SHOAL_ENOMEM, "out of memory")
                              : link_write(link, (struct text){request.data, request.size},
                                           &(size_t){0}, error);
    pack_fini(&request);
    return code ? code : read_welcome(link, deadline_ms, error);
}

int link_open(struct link *link, const struct endpoint *endpoint, int64_t deadline_ms,
              struct error *error)
{
    const char *address = address_without_scheme(endpoint->address);
    if (endpoint->token && strlen(endpoint->token) > LIMIT_TOKEN_BYTES)
        return error_set(error, SHOAL_EINVALID, "a token has at most %d bytes", LIMIT_TOKEN_BYTES);
    int code = open_any(link, address, deadline_ms, error);
    if (code == 0 && address != endpoint->address)
        code = start_tls(link, address, endpoint->ca_file, deadline_ms, error);
    if (code == 0 && endpoint->token)
        code = show_token(link, endpoint->token, deadline_ms, error);
    if (code)
        link_close(link);
    return code;
}

void link_close(struct link *link)
{
    secure_fini(&link->secure);
    if (link->is_open)
        close(link->socket);
    pack_fini(&link->input);
    *link = (struct link){0};
}

void link_wait(const struct link *link, bool for_output, int alarm, int64_t deadline_ms)
{
    struct pollfd wanted[] = {
        {.fd = alarm, .events = POLLIN},
        {.fd = link->socket, .events = for_output ? POLLIN | POLLOUT : POLLIN},
    };
    if (wait_for(wanted, link->is_open ? 2 : 1, deadline_ms) && wanted[0].revents)
        eventfd_read(alarm, &(eventfd_t){0});
}

static int check_errno(struct error *error)
{
    if (errno == EAGAIN || errno == EINTR)
        return 0;
    return error_set(error, SHOAL_ECONNECTION, "the connection was lost: %s", strerror(errno));
}

int link_write(struct link *link, struct text bytes, size_t *written, struct error *error)
{
    ssize_t size = link->secure.session ? secure_send(&link->secure, bytes.data, bytes.size)
                                        : send(link->socket, bytes.data, bytes.size, MSG_NOSIGNAL);
    *written = size < 0 ? 0 : (size_t)size;
    return size < 0 ? check_errno(error) : 0;
}

int link_read(struct link *link, struct error *error)
{
    struct pack *input = &link->input;
    if (link->taken) {
        input->size -= link->taken;
        memmove(input->data, input->data + link->taken, input->size);
        link->taken = 0;
    }
    char *room = pack_extend(input, READ_BYTES);
    if (!room)
        return error_set(error, SHOAL_ENOMEM, "out of memory for a reply");
    ssize_t size = link->secure.session ? secure_recv(&link->secure, room, READ_BYTES)
                                        : recv(link->socket, room, READ_BYTES, 0);
    input->size -= READ_BYTES - (size < 0 ? 0 : (size_t)size);
    if (size == 0)
        return error_set(error, SHOAL_ECONNECTION, "the server closed the connection");
    return size < 0 ? check_errno(error) : 0;
}

enum frame_status link_take(struct link *link, struct text *frame)
{
    const char *start = link->input.data + link->taken;
    enum frame_status status =
        frame_scan(&link->scanner, REPLY_LIMITS, start, link->input.size - link->taken);
    if (status == FRAME_COMPLETE) {
        *frame = (struct text){start, link->scanner.size};
        link->taken += frame->size;
        link->scanner = (struct frame_scanner){0};
    }
    return status;
}
