#include "sessions/state.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "proto/array.h"

struct state *state_new(void)
{
    return calloc(1, sizeof(struct state));
}

void state_free(struct state *state)
{
    if (!state)
        return;
    marks_fini(&state->marks);
    tally_fini(&state->tally);
    summary_free(state->summary);
    settings_release(state->settings);
    free(state);
}

int state_configure(struct state *state, struct settings *settings)
{
    int status = 0;
    if (!state->summary && settings->summary.dims > 0)
        status = summary_new(&settings->summary, &state->summary);
    else if (state->summary && settings_difference(settings, state->settings,
                                                   OPT(CAPACITY) | OPT(HALF_LIFE)) != OPTION_COUNT)
        status = summary_configure(state->summary, &settings->summary);
    if (!state->settings ||
        settings_difference(settings, state->settings, OPT(PIN_AFTER)) != OPTION_COUNT)
        state->pin_at = option_uint(&settings->options, OPTION_PIN_AFTER, 0);
    settings_retain(settings);
    settings_release(state->settings);
    state->settings = settings;
    return status;
}

static struct summary_batch batch_of_run(const struct batch *batch, struct run run,
                                         uint64_t first_row)
{
    return (struct summary_batch){
        .rows = rows_slice(batch->rows, run.index, run.n),
        .weights = batch->weights ? batch->weights + run.index : NULL,
        .times = batch->times ? batch->times + run.index : NULL,
        .time = batch->time,
        .first_row = first_row + run.row,
    };
}

static const struct assignment *decisions_of_run(const struct assignment *all, struct run run,
                                                 struct assignment *out)
{
    if (!all)
        return NULL;
    *out = (struct assignment){
        .labels = all->labels + run.index,
        .distances = all->distances + run.index,
        .scores = all->scores + run.index,
    };
    return out;
}

int state_add(struct state *state, const struct batch *batch, const struct stamp *stamp,
              const struct assignment *decisions)
{
    int status = marks_record(&state->marks, stamp, state->rows);
    if (status == 0)
        status = tally_count_faults(&state->tally, batch, state->settings->summary.dims);
    for (struct run run = {0}; status == 0 && batch_next_run(batch, &run);) {
        struct summary_batch part = batch_of_run(batch, run, state->rows);
        status = summary_add(state->summary, &part,
                             decisions_of_run(decisions, run, &(struct assignment){0}));
    }

    pulse_note_arrival(&state->pulse, stamp->arrival);
    state->version += batch->rows.n > 0;
    state->count += batch->rows.n;
    state->rows += batch->n;
    return status;
}

int state_merge(struct state *state, const struct state *other)
{
    int status = tally_merge(&state->tally, &other->tally);
    if (status == 0 && other->summary)
        status = summary_merge(state->summary, other->summary, state->rows);
    state->version += other->count > 0;
    state->count += other->count;
    state->rows += other->rows;
    return status;
}

int state_recall(const struct state *state, const struct batch *batch, uint64_t first_row,
                 const struct assignment *decisions)
{
    int status = 0;
    for (struct run run = {0}; status == 0 && batch_next_run(batch, &run);) {
        struct summary_batch part = batch_of_run(batch, run, first_row);
        status = summary_recall(state->summary, &part,
                                decisions_of_run(decisions, run, &(struct assignment){0}));
    }
    return status;
}

struct summary_stats state_summary_stats(const struct state *state)
{
    return state->summary ? summary_stats(state->summary)
                          : (struct summary_stats){.lossless = true, .present = -INFINITY};
}

size_t state_bytes(const struct state *state)
{
    /* Decoded, the settings take several times their bytes. */
    return sizeof *state + sizeof *state->settings + 8 * state->settings->document.encoded.size +
           state_summary_stats(state).memory_bytes + state->marks.bytes;
}

bool state_is_full(const struct state *state)
{
    return settings_are_facility(state->settings) &&
           state_summary_stats(state).facilities == state->settings->summary.capacity;
}

static void describe_scale(const struct state *state, uint32_t warm_up_left,
                           struct pack_entries *map)
{
    const double *divisors = state->summary ? summary_divisors(state->summary) : NULL;
    const struct summary_options *options = &state->settings->summary;
    if (divisors)
        array_pack_doubles(pack_key(map, "scale"), divisors, options->dims, false);
    else
        pack_nil(pack_key(map, "scale"));
    if (options->scaling == SCALING_STANDARD) {
        uint32_t left = state->summary ? warm_up_left : SUMMARY_WARM_UP_ROWS;
        pack_bool(pack_key(map, "warming_up"), left > 0);
        pack_uint(pack_key(map, "warm_up_left"), left);
    }
}

void state_describe(const struct state *state, const char *name, size_t bytes,
                    struct pack_entries *map)
{
    const struct settings *settings = state->settings;
    struct summary_stats stats = state_summary_stats(state);
    pack_string(pack_key(map, "name"), name);
    settings_pack_shape(settings, map);
    pack_raw(pack_key(map, "options"), settings->document.encoded.data,
             settings->document.encoded.size);
    pack_uint(pack_key(map, "count"), state->count);
    pack_double(pack_key(map, "weight"), stats.weight);
    pack_uint(pack_key(map, "rows"), state->rows);
    pack_bool(pack_key(map, "pinned"), state->pinned);
    describe_scale(state, stats.warm_up_left, map);
    pulse_describe(&state->pulse, map);
    tally_describe(&state->tally, &settings->fields, map);
    pack_uint(pack_key(map, "facilities"), stats.facilities);
    pack_uint(pack_key(map, "capacity"), settings->summary.capacity);
    pack_bool(pack_key(map, "full"), state_is_full(state));
    pack_uint(pack_key(map, "bytes"), bytes);
}
