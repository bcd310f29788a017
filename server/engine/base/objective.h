#ifndef SHOAL_ENGINE_OBJECTIVE_H
#define SHOAL_ENGINE_OBJECTIVE_H

/* What a clustering minimises, with D a point's distance to its center. The values are stored. */
enum objective {
    OBJECTIVE_MEANS,  /* the sum of w D^2 */
    OBJECTIVE_MEDIAN, /* the sum of w D */
    OBJECTIVE_CENTER, /* the largest D */
};

#endif
