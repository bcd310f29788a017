/* One load generator for shoal and for Redis.
 *
 *     caller msgpack|resp PORT CONNECTIONS DEPTH SECONDS REQUEST_BYTES < requests
 *
 * Each loopback connection sends DEPTH requests at once, waits for their replies, and starts
 * again, going round the equally long requests of standard input. It prints the number of calls
 * and their 99th percentile in seconds. An error reply is fatal. */
#include <arpa/inet.h>
#include <err.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "proto/frame.h"
#include "proto/message.h"

#define MAX_CONNECTIONS 256
#define READ_BYTES 65536
#define PATIENCE_MS 30000

/* The size of the reply at the start of `data`, or 0 if it is not all there. */
typedef size_t reply_size_fn(const char *data, size_t size);

struct connection {
    int fd;
    size_t waiting; /* replies to come */
    double sent_at;
    struct pack input;
};

struct load {
    reply_size_fn *reply_size;
    size_t depth;
    struct pack requests;
    size_t request_size, next_request;
    struct pack output;
    struct pack latencies; /* doubles */
};

static size_t msgpack_reply_size(const char *data, size_t size)
{
    struct frame_scanner scanner = {0};
    enum frame_status status = frame_scan(&scanner, FRAME_REQUEST_LIMITS, data, size);
    if (status == FRAME_PARTIAL)
        return 0;
    struct message reply;
    if (status != FRAME_COMPLETE || !message_parse(data, scanner.size, &reply))
        errx(1, "shoal sent something that is no message");
    if (reply.error.data)
        errx(1, "shoal answered %.*s", TEXT_ARGS(reply.error));
    return scanner.size;
}

/* GET and XADD both answer "$LENGTH\r\nBYTES\r\n". */
static size_t resp_reply_size(const char *data, size_t size)
{
    const char *line_end = memchr(data, '\n', size);
    if (!line_end)
        return 0;
    if (data[0] != '$' || data[1] == '-')
        errx(1, "Redis answered %.*s", (int)(line_end - data), data);
    size_t total = (size_t)(line_end + 1 - data) + strtoul(data + 1, NULL, 10) + 2;
    return total <= size ? total : 0;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Appends what there is to read. False at the end of the input. */
static bool read_more(int fd, struct pack *buffer)
{
    char *space = pack_extend(buffer, READ_BYTES);
    ssize_t got = space ? read(fd, space, READ_BYTES) : -1;
    if (got < 0)
        err(1, "read");
    buffer->size -= READ_BYTES - (size_t)got;
    return got > 0;
}

static int connect_loopback(uint16_t port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0 ||
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0)
        err(1, "connect");
    return fd;
}

static void send_requests(struct load *load, struct connection *connection)
{
    load->output.size = 0;
    for (size_t i = 0; i < load->depth; i++) {
        pack_raw(&load->output, load->requests.data + load->next_request, load->request_size);
        load->next_request = (load->next_request + load->request_size) % load->requests.size;
    }
    connection->waiting = load->depth;
    connection->sent_at = now();
    if (write(connection->fd, load->output.data, load->output.size) != (ssize_t)load->output.size)
        err(1, "write");
}

static void receive_replies(struct load *load, struct connection *connection)
{
    struct pack *input = &connection->input;
    if (!read_more(connection->fd, input))
        errx(1, "the server closed a connection");
    double latency = now() - connection->sent_at;
    size_t used = 0;
    for (size_t size; (size = load->reply_size(input->data + used, input->size - used));) {
        used += size;
        connection->waiting--;
        pack_raw(&load->latencies, &latency, sizeof latency);
    }
    input->size -= used;
    memmove(input->data, input->data + used, input->size);
}

static void run(struct load *load, uint16_t port, size_t n_connections, double seconds)
{
    struct connection connections[MAX_CONNECTIONS];
    struct pollfd polls[MAX_CONNECTIONS];
    for (size_t i = 0; i < n_connections; i++) {
        connections[i] = (struct connection){.fd = connect_loopback(port)};
        polls[i] = (struct pollfd){.fd = connections[i].fd, .events = POLLIN};
        send_requests(load, &connections[i]);
    }

    double deadline = now() + seconds;
    for (size_t n_open = n_connections; n_open > 0;) {
        if (poll(polls, n_connections, PATIENCE_MS) <= 0)
            errx(1, "the server stopped answering");
        for (size_t i = 0; i < n_connections; i++) {
            if (!polls[i].revents)
                continue;
            receive_replies(load, &connections[i]);
            if (connections[i].waiting > 0)
                continue;
            if (now() < deadline) {
                send_requests(load, &connections[i]);
            } else {
                close(connections[i].fd);
                pack_fini(&connections[i].input);
                polls[i].fd = -1;
                n_open--;
            }
        }
    }
}

static int compare_doubles(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

static void report(const struct pack *latencies)
{
    if (latencies->failed || !latencies->data)
        errx(1, "no latencies were recorded");
    double *seconds = (double *)latencies->data;
    size_t n = latencies->size / sizeof *seconds;
    qsort(seconds, n, sizeof *seconds, compare_doubles);
    printf("%zu %g\n", n, seconds[n * 99 / 100]);
}

static size_t parse_count(const char *text, size_t most)
{
    size_t count = strtoul(text, NULL, 10);
    if (count < 1 || count > most)
        errx(2, "\"%s\" is not a number from 1 to %zu", text, most);
    return count;
}

int main(int argc, char **argv)
{
    if (argc != 7)
        errx(2, "usage: msgpack|resp PORT CONNECTIONS DEPTH SECONDS REQUEST_BYTES < requests");
    struct load load = {
        .reply_size = strcmp(argv[1], "resp") == 0 ? resp_reply_size : msgpack_reply_size,
        .depth = parse_count(argv[4], 1024),
        .request_size = parse_count(argv[6], READ_BYTES),
    };
    while (read_more(STDIN_FILENO, &load.requests))
        continue;
    if (load.requests.size == 0 || load.requests.size % load.request_size != 0)
        errx(2, "the input must hold whole requests");

    run(&load, (uint16_t)parse_count(argv[2], UINT16_MAX), parse_count(argv[3], MAX_CONNECTIONS),
        (double)parse_count(argv[5], 3600));
    report(&load.latencies);

    pack_fini(&load.requests);
    pack_fini(&load.output);
    pack_fini(&load.latencies);
    return 0;
}
