/* Short scenes that together use every command and method. Each starts on an empty database.
 * The fault tests play them, and the fuzzers start from them. */
#ifndef SHOAL_TESTS_SCRIPT_H
#define SHOAL_TESTS_SCRIPT_H

#include "json.h"

#define SCENE_MAX_STEPS 16

struct step {
    const char *method; /* NULL after the last */
    const char *params;
};

struct scene {
    const char *name; /* NULL after the last */
    struct step steps[SCENE_MAX_STEPS];
};

extern const struct scene script[];

/* A param '@40' stands for 40 simulated points in the plane, and '@data' for the data in
 * `previous`, the outcome of the step before. */
json_t *step_params(const struct step *step, const json_t *previous);

#endif
