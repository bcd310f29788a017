#include "sessions/pulse.h"

#include <math.h>

#define WINDOW_SECONDS 300
#define MIN_SILENCE_SECONDS 10
/* A backfill says nothing of the pace to come, so a session's first minutes are not trusted. */
#define TRIAL_SECONDS 300
#define SILENT_PACES 5
#define PACE_HALF_LIFE 10 /* in paces */

double pulse_silence(const struct pulse *pulse)
{
    bool is_trusted = fabs(pulse->last_arrival - pulse->first_arrival) >= TRIAL_SECONDS;
    return fmax(is_trusted ? MIN_SILENCE_SECONDS : TRIAL_SECONDS, SILENT_PACES * pulse->pace);
}

void pulse_note_arrival(struct pulse *pulse, double now)
{
    /* The pace fades with time, not with batches, so a sender that comes in bursts keeps its own.
     * One outage raises it only so far. */
    double gap = now - pulse->last_arrival;
    if (pulse->last_arrival > 0 && gap > 0) {
        double faded =
            pulse->pace > 0 ? pulse->pace * exp2(-gap / (PACE_HALF_LIFE * pulse->pace)) : 0;
        pulse->pace = fmax(faded, fmin(gap, pulse_silence(pulse)));
    }
    if (pulse->first_arrival == 0)
        pulse->first_arrival = now;
    pulse->last_arrival = pulse->last_write = now;
}

void pulse_note_score(struct pulse *pulse, double score, double now)
{
    double age = fabs(now - pulse->window_start);
    if (age >= WINDOW_SECONDS) {
        pulse->worst[1] = age < 2 * WINDOW_SECONDS ? pulse->worst[0] : -1;
        pulse->worst[0] = -1;
        pulse->window_start = now;
    }
    pulse->worst[0] = fmax(pulse->worst[0], score);
}

double pulse_worst_score(const struct pulse *pulse)
{
    return pulse->window_start > 0 ? fmax(pulse->worst[0], pulse->worst[1]) : -1;
}

static void pack_if(struct pack *pack, bool known, double value)
{
    if (known)
        pack_double(pack, value);
    else
        pack_nil(pack);
}

void pulse_describe(const struct pulse *pulse, struct pack_entries *map)
{
    double worst = pulse_worst_score(pulse);
    pack_if(pack_key(map, "last_arrival"), pulse->last_arrival > 0, pulse->last_arrival);
    pack_if(pack_key(map, "worst_score"), worst >= 0, worst);
}

void pulse_encode(const struct pulse *pulse, struct encoder *encoder)
{
    encode_f64(encoder, pulse->last_write);
    encode_f64(encoder, pulse->first_arrival);
    encode_f64(encoder, pulse->last_arrival);
    encode_f64(encoder, pulse->pace);
    encode_f64(encoder, pulse->window_start);
    encode_f64(encoder, pulse->worst[0]);
    encode_f64(encoder, pulse->worst[1]);
}

static double decode_finite(struct decoder *decoder)
{
    double value = decode_f64(decoder);
    return decoder_require(decoder, isfinite(value)) ? value : 0;
}

void pulse_decode(struct pulse *pulse, struct decoder *decoder)
{
    pulse->last_write = decode_finite(decoder);
    pulse->first_arrival = decode_finite(decoder);
    pulse->last_arrival = decode_finite(decoder);
    pulse->pace = decode_finite(decoder);
    pulse->window_start = decode_finite(decoder);
    pulse->worst[0] = decode_finite(decoder);
    pulse->worst[1] = decode_finite(decoder);
}
