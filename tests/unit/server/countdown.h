/* Picks the one event, among those of all threads, that is to fail. */
#ifndef SHOAL_TESTS_COUNTDOWN_H
#define SHOAL_TESTS_COUNTDOWN_H

#include <stdatomic.h>
#include <stdbool.h>

/* Zeroed, it picks none. */
struct countdown {
    atomic_long left;
};

/* Picks the nth event from now, counting from 1. */
static inline void countdown_start(struct countdown *countdown, long n)
{
    countdown->left = n;
}

/* While a thread sets this, its events do not count: they are the test's own. */
extern _Thread_local bool countdown_paused;

/* Counts an event, and says whether it is the one. Being relaxed, it hides no race from TSan. */
static inline bool countdown_strikes(struct countdown *countdown)
{
    return !countdown_paused &&
           atomic_fetch_sub_explicit(&countdown->left, 1, memory_order_relaxed) == 1;
}

/* Returns whether it has struck. */
static inline bool countdown_stop(struct countdown *countdown)
{
    return atomic_exchange(&countdown->left, 0) <= 0;
}

#endif
