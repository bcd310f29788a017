/* How a session is doing by the server's clock: when it hears from its senders, and how its latest
 * rows scored. */
#ifndef SHOAL_SESSIONS_PULSE_H
#define SHOAL_SESSIONS_PULSE_H

#include "engine/base/codec.h"
#include "proto/pack.h"

/* Starts zeroed. Times are Unix seconds, and 0 for never. */
struct pulse {
    double last_write; /* or the last query before the session left memory */
    double first_arrival, last_arrival;
    double pace;         /* the longest recent gap between batches */
    double window_start; /* scores are kept for this window and the one before */
    double worst[2];     /* the latest first; negative for a window without scores */
};

void pulse_note_arrival(struct pulse *pulse, double now);
void pulse_note_score(struct pulse *pulse, double score, double now);

/* Negative if no row has been scored. */
double pulse_worst_score(const struct pulse *pulse);
/* The gap in seconds that, at this session's pace, is a silence. */
double pulse_silence(const struct pulse *pulse);

/* Adds its entries to a `describe` reply. */
void pulse_describe(const struct pulse *pulse, struct pack_entries *map);

void pulse_encode(const struct pulse *pulse, struct encoder *encoder);
void pulse_decode(struct pulse *pulse, struct decoder *decoder);

#endif
