/* Replies as people read them. */
#ifndef SHOAL_CLI_OUTPUT_VIEWS_H
#define SHOAL_CLI_OUTPUT_VIEWS_H

#include "shoal/shoal.h"

typedef void view(const struct shoal_value *reply);

/* Any reply: a map as one "key  value" a line, so that new fields show without new code. */
view view_plain;

view view_centers, view_curve, view_summary, view_pin, view_unpin;

view view_session, view_list, view_drop;
/* One line of a description. */
view view_holdings;

view view_event;

#endif
