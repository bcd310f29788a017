/* Streams float32 rows through libshoal, as fast as it goes.
 *
 *     feeder ADDRESS SESSION DIMS ROWS_A_BATCH PASSES < rows
 *
 * It prints the seconds of CPU time and of wall time from the first batch to the last reply. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include <shoal/shoal.h>

static double seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static struct shoal_batch map_input(size_t dims)
{
    struct stat file;
    if (fstat(STDIN_FILENO, &file) != 0)
        err(1, "standard input");
    const void *rows =
        mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, STDIN_FILENO, 0);
    if (rows == MAP_FAILED)
        err(1, "standard input");
    size_t n_points = file.st_size / sizeof(float) / dims;
    return (struct shoal_batch){
        .type = SHOAL_F32, .points = rows, .n_points = n_points, .dims = dims};
}

static void send_all(struct shoal_client *client, const char *session, struct shoal_batch all,
                     size_t step)
{
    for (size_t start = 0; start < all.n_points; start += step) {
        struct shoal_batch batch = all;
        batch.points = (const float *)all.points + start * all.dims;
        batch.n_points = all.n_points - start < step ? all.n_points - start : step;
        if (shoal_send_add(client, session, &batch, NULL, NULL, NULL) != 0)
            errx(1, "%s", shoal_client_error(client));
    }
}

int main(int argc, char **argv)
{
    struct shoal_client *client;
    if (argc != 6)
        errx(2, "usage: feeder ADDRESS SESSION DIMS ROWS_A_BATCH PASSES < rows");
    if (shoal_client_new(&(struct shoal_settings){.address = argv[1]}, &client) != 0)
        errx(1, "out of memory");
    const struct shoal_batch all = map_input(strtoul(argv[3], NULL, 10));

    double cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
    double wall = seconds(CLOCK_MONOTONIC);
    for (size_t passes = strtoul(argv[5], NULL, 10); passes > 0; passes--)
        send_all(client, argv[2], all, strtoul(argv[4], NULL, 10));
    if (shoal_flush(client) != 0)
        errx(1, "%s", shoal_client_error(client));
    printf("%f %f\n", seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu, seconds(CLOCK_MONOTONIC) - wall);
    shoal_client_free(client);
    return 0;
}
