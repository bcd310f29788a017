#include "client/cli/feed.h"

#include <inttypes.h>
#include <unistd.h>

#include "client/cli/interrupt.h"
#include "client/cli/output/progress.h"
#include "client/cli/server.h"

/* A batch's text is kept until its labels come, so few of those batches are in flight. */
#define MOST_LABELLED_PARCELS 16

/* A batch in flight. Its pieces are answered in order. */
struct parcel {
    struct feed *feed;
    struct origin origin;
    struct pieces pieces;
    size_t n_answered;
    struct rejects rejects;
    struct labelling labelling;
};

static bool wants_labels(const struct feed *feed)
{
    return !feed->is_add || feed->add.assign;
}

/* Rows that scroll by on a terminal are their own sign of progress. */
static bool shows_rows(const struct feed *feed)
{
    return feed->annotator && isatty(STDOUT_FILENO);
}

static void write_labels(struct feed *feed, const struct parcel *parcel)
{
    if (!feed->annotator) {
        combined_keep(&feed->combined, &parcel->labelling);
        return;
    }
    if (shows_rows(feed))
        progress_clear();
    annotator_write(feed->annotator, &parcel->origin, &parcel->labelling);
    flush_output();
}

static void finish_parcel(struct parcel *parcel)
{
    struct feed *feed = parcel->feed;
    totals_add_rejects(&feed->totals, &parcel->origin, &parcel->rejects);
    if (wants_labels(feed) && !feed->failure.code)
        write_labels(feed, parcel);
    feed->n_parcels--;
    origin_fini(&parcel->origin);
    pieces_fini(&parcel->pieces);
    labelling_fini(&parcel->labelling);
    free(parcel);
}

static void reject_piece(struct parcel *parcel, struct piece piece, const char *reason)
{
    const struct shoal_outcome outcome = {.rejected = piece.n_rows};
    totals_add_outcome(&parcel->feed->totals, piece.n_rows, &outcome);
    for (size_t i = 0; i < piece.n_rows; i++)
        rejects_add(&parcel->rejects, piece_row(piece, i), reason);
}

static void take_failure(struct parcel *parcel, struct piece piece, int code)
{
    struct feed *feed = parcel->feed;
    const char *text = shoal_client_error(feed->client);
    if (piece.rows && (code == SHOAL_ENO_SESSION || code == SHOAL_EEMPTY))
        reject_piece(parcel, piece, text);
    else if (piece.rows && !feed->failure.code)
        error_format(&feed->failure, code, "%s: %s", feed->sessions.items[piece.group], text);
    else if (!feed->failure.code)
        error_format(&feed->failure, code, "%s", text);
}

static void take_outcome(void *context, int code, const struct shoal_outcome *outcome)
{
    struct parcel *parcel = context;
    struct piece piece = parcel->pieces.items[parcel->n_answered++];
    if (code) {
        take_failure(parcel, piece, code);
    } else {
        totals_add_outcome(&parcel->feed->totals, piece.n_rows, outcome);
        for (size_t i = 0; i < outcome->n_errors; i++)
            rejects_add(&parcel->rejects, piece_row(piece, outcome->errors[i].row),
                        outcome->errors[i].reason);
        if (outcome->labels)
            labelling_fill(&parcel->labelling, piece, outcome);
    }
    if (parcel->n_answered == parcel->pieces.n)
        finish_parcel(parcel);
}

/* The key takes the place of "{}" or "{anything}", or else follows a slash. */
static char *name_session(const char *pattern, const char *key)
{
    const char *open = strchr(pattern, '{');
    const char *close = open ? strchr(open, '}') : NULL;
    if (!close)
        return format_string("%s/%s", pattern, key);
    return format_string("%.*s%s%s", (int)(open - pattern), pattern, key, close + 1);
}

/* Takes `name`. Creates the session with the options given, or checks that it has them. */
static void meet_session(struct feed *feed, char *name)
{
    names_add(&feed->sessions, text_of(name));
    if (feed->settings->n)
        server_call(feed->client, "create", (const char *const[]){name}, 1, feed->settings);
    free(name);
}

static void send_piece(struct parcel *parcel, struct piece piece, const struct shoal_batch *whole)
{
    struct feed *feed = parcel->feed;
    const char *session = feed->sessions.items[piece.group];
    const struct shoal_batch batch = piece_gather(piece, whole, &feed->room);
    int code =
        feed->is_add
            ? shoal_send_add(feed->client, session, &batch, &feed->add, take_outcome, parcel)
            : shoal_send_assign(feed->client, session, &batch, &feed->assign, take_outcome, parcel);
    if (code)
        server_fail(feed->client, code, NULL);
}

static void send_batch(struct feed *feed, const struct shoal_batch *batch, struct origin origin)
{
    const struct tags *tags = &feed->input->tags;
    while (feed->sessions.n < tags->keys.n)
        meet_session(feed, name_session(feed->session, tags->keys.items[feed->sessions.n]));
    struct parcel *parcel = allocate_zeroed(1, sizeof *parcel);
    *parcel = (struct parcel){.feed = feed, .origin = origin};
    pieces_init(&parcel->pieces, tags, batch->n_points);
    if (wants_labels(feed))
        labelling_init(&parcel->labelling, feed->details, batch->n_points);
    if (parcel->pieces.items[parcel->pieces.n - 1].group == NO_GROUP)
        reject_piece(parcel, parcel->pieces.items[--parcel->pieces.n], "it names no session");

    size_t n = parcel->pieces.n;
    if (++feed->n_parcels > MOST_LABELLED_PARCELS && wants_labels(feed))
        shoal_flush(feed->client);
    if (n == 0) {
        shoal_flush(feed->client);
        finish_parcel(parcel);
    }
    for (size_t i = 0; i < n; i++)
        send_piece(parcel, parcel->pieces.items[i], batch);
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

void feed_run(struct feed *feed)
{
    if (!feed->input->tags.groups)
        meet_session(feed, format_string("%s", feed->session));
    bool has_more = true;
    while (has_more && !interrupt_came() && !feed->failure.code) {
        struct shoal_batch batch;
        struct origin origin;
        has_more = input_read(feed->input, &batch, &origin);
        if (batch.n_points) {
            send_batch(feed, &batch, origin);
        } else {
            origin_fini(&origin);
            shoal_flush(feed->client); /* the input is idle, so collect what is owed */
        }
        if (!shows_rows(feed))
            progress_show_rows(feed->input->rows_read, input_fraction(feed->input));
    }
    shoal_flush(feed->client);
    progress_clear();
    if (feed->failure.code)
        fail_part_way(feed);
    totals_tell_skipped(&feed->totals, feed->input);
}

void feed_fini(struct feed *feed)
{
    names_fini(&feed->sessions);
    pack_fini(&feed->room);
    totals_fini(&feed->totals);
}
