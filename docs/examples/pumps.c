/* Streams simulated pump readings to shoald, then scores one more:
 *
 *     cc pumps.c -lshoal -o pumps && ./pumps [HOST:PORT] */
#include <stdio.h>

#include <shoal/shoal.h>

enum {
    BATCHES = 100,
    ROWS = 1000,
    DIMS = 2
};

static int stream(struct shoal_client *client)
{
    double rows[ROWS][DIMS];
    const struct shoal_batch batch = {
        .type = SHOAL_F64, .points = rows, .n_points = ROWS, .dims = DIMS};
    int code = shoal_create(client, "pumps", &(struct shoal_session_options){.k = 2}, NULL);
    for (int sent = 0; code == 0 && sent < BATCHES; sent++) {
        for (int i = 0; i < ROWS; i++) {
            rows[i][0] = (i % 2 ? 80 : 20) + (i % 5 - 2);
            rows[i][1] = (i % 2 ? 3000 : 900) + (sent % 5 - 2);
        }
        /* The batch is copied, so the rows can be filled again at once. */
        code = shoal_send_add(client, "pumps", &batch, NULL, NULL, NULL);
    }
    return code ? code : shoal_flush(client);
}

static int score(struct shoal_client *client, double temp, double rpm)
{
    const struct shoal_batch reading = {
        .type = SHOAL_F64, .points = (double[]){temp, rpm}, .n_points = 1, .dims = DIMS};
    struct shoal_outcome outcome;
    int code = shoal_assign(client, "pumps", &reading, NULL, &outcome);
    if (code == 0)
        printf("%g degrees at %g rpm scores %.1f\n", temp, rpm, outcome.scores[0]);
    return code;
}

int main(int argc, char **argv)
{
    struct shoal_client *client;
    if (shoal_client_new(&(struct shoal_settings){.address = argc > 1 ? argv[1] : NULL}, &client))
        return 1;
    int failed = stream(client) || score(client, 95, 3000);
    if (failed)
        fprintf(stderr, "%s\n", shoal_client_error(client));
    shoal_client_free(client);
    return failed;
}
