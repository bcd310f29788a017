#ifndef SHOAL_BASE_CLOCK_H
#define SHOAL_BASE_CLOCK_H

#include <time.h>

static inline double clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* All in seconds. */

static inline double clock_unix(void)
{
    return clock_read(CLOCK_REALTIME);
}

static inline double clock_steady(void)
{
    return clock_read(CLOCK_MONOTONIC);
}

static inline double clock_thread_cpu(void)
{
    return clock_read(CLOCK_THREAD_CPUTIME_ID);
}

#endif
