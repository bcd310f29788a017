/* Plays the script, and at each step fails the first event of some kind, then the second, until the
 * call has no more. A play without faults is the oracle: each call must either go as it did there,
 * or give an error and leave every session as it was. */
#ifndef SHOAL_TESTS_SWEEP_H
#define SHOAL_TESTS_SWEEP_H

#include "countdown.h"

struct sweep {
    struct countdown *fault;
    int code; /* of the errors that it causes */
    /* Each trial starts with no session in memory, retries after an error, and is checked again
     * after kill -9. Otherwise only those that wrote to the database are followed by a restart. */
    bool thorough;
    long stride;         /* tries one event in so many; 0 for all */
    const char *pragmas; /* as for a rig */
};

/* Returns how many calls gave an error. */
long sweep_script(struct sweep sweep);

#endif
