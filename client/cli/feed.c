#include "client/cli/feed.h"

#include <inttypes.h>
#include <unistd.h>

#include "client/cli/memory.h"
#include "client/cli/output/progress.h"
#include "client/cli/server.h"

struct parcel {
    struct feed *feed;
    struct origin origin;
};

static void free_parcel(struct parcel *parcel)
{
    origin_fini(&parcel->origin);
    free(parcel);
}

static void take_labels(struct feed *feed, const struct origin *origin,
                        const struct shoal_outcome *outcome)
{
    if (!feed->annotator) {
        combined_keep(&feed->combined, outcome, origin->n_rows);
        return;
    }
    annotator_write(feed->annotator, origin, outcome);
    flush_output();
}

static void take_outcome(void *context, int code, const struct shoal_outcome *outcome)
{
    struct parcel *parcel = context;
    struct feed *feed = parcel->feed;
    if (code == 0) {
        totals_add(&feed->totals, &parcel->origin, outcome);
        if (outcome->labels && !feed->failure.code)
            take_labels(feed, &parcel->origin, outcome);
    } else if (!feed->failure.code) {
        error_format(&feed->failure, code, "%s", shoal_client_error(feed->client));
    }
    free_parcel(parcel);
}

static void send_batch(struct feed *feed, const struct shoal_batch *batch, struct origin origin)
{
    struct parcel *parcel = allocate_zeroed(1, sizeof *parcel);
    *parcel = (struct parcel){feed, origin};
    int code = feed->is_add ? shoal_send_add(feed->client, feed->session, batch, &feed->add,
                                             take_outcome, parcel)
                            : shoal_send_assign(feed->client, feed->session, batch, &feed->assign,
                                                take_outcome, parcel);
    if (code)
        server_fail(feed->client, code, NULL);
}

_Noreturn static void fail_part_way(const struct feed *feed)
{
    const struct totals *totals = &feed->totals;
    int code = feed->failure.code;
    bool is_in_doubt = code == SHOAL_ETIMEOUT || code == SHOAL_EPROTOCOL;
    if (feed->is_add && (totals->rows || is_in_doubt))
        note("%" PRIu64 " rows were added before this failure%s", totals->rows - totals->rejected,
             is_in_doubt ? ", and perhaps some that got no reply" : "");
    fail("%s: %s", shoal_code_name(code), feed->failure.text);
}

void feed_run(struct feed *feed, const volatile sig_atomic_t *stop)
{
    /* Rows that scroll by on a terminal are their own sign of progress. */
    if (!feed->annotator || !isatty(STDOUT_FILENO))
        progress_start();
    bool has_more = true;
    while (has_more && !*stop && !feed->failure.code) {
        struct shoal_batch batch;
        struct origin origin;
        has_more = input_read(feed->input, &batch, &origin);
        if (batch.n_points) {
            send_batch(feed, &batch, origin);
        } else {
            origin_fini(&origin);
            shoal_flush(feed->client); /* the input is idle, so collect what is owed */
        }
        progress_update(feed->input->rows_read, input_fraction(feed->input));
    }
    shoal_flush(feed->client);
    progress_clear();
    if (feed->failure.code)
        fail_part_way(feed);
    totals_tell_skipped(&feed->totals, feed->input);
}
