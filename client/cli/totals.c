#include "client/cli/totals.h"

#include <inttypes.h>

#include "client/cli/report.h"

#define ROWS_NAMED 5
#define COSTLY_SHARE 0.05 /* of all rows, lost to one column */
#define COSTLY_COLUMNS_NAMED 5

static void add_error(struct totals *totals, const struct origin *origin,
                      const struct shoal_row_error *error)
{
    const char *fault = origin_fault(origin, error->row);
    struct names *reasons = &totals->reasons;
    uint64_t row = origin->first_row + error->row;
    totals->rejected_rows[reasons->n] = row;
    names_add(reasons, text_of(fault ? fault : error->reason));
    char *reason = reasons->items[reasons->n - 1];
    text_make_printable(reason, strlen(reason));
    if (reasons->n > ROWS_NAMED)
        return;
    if (origin->lines)
        note("skipped line %" PRIu64 ": %s", origin->lines[error->row], reason);
    else
        note("skipped row %" PRIu64 " (from 0): %s", row, reason);
}

void totals_add(struct totals *totals, const struct origin *origin,
                const struct shoal_outcome *outcome)
{
    if (totals->rows == 0) {
        totals->first_row = outcome->first_row;
        totals->dims = outcome->dims;
        for (size_t i = 0; i < outcome->fields.n; i++)
            names_add(&totals->fields, text_of(outcome->fields.items[i]));
    }
    totals->rows += origin->n_rows;
    totals->rejected += outcome->rejected;
    totals->count = outcome->count;
    totals->revision = outcome->revision;
    if (outcome->full && !totals->full)
        note("the session is at capacity, so no more facilities open; raise it with `shoal "
             "configure --capacity`");
    totals->full |= outcome->full;
    for (size_t i = 0; i < outcome->n_errors && totals->reasons.n < LIMIT_ROW_ERRORS; i++)
        add_error(totals, origin, &outcome->errors[i]);
}

void totals_tell_skipped(const struct totals *totals, const struct input *input)
{
    if (totals->rejected <= ROWS_NAMED)
        return;
    note("skipped %" PRIu64 " of %" PRIu64 " rows in all", totals->rejected, totals->rows);
    const struct columns *columns = &input->sheet.columns;
    for (size_t i = 0, named = 0; i < columns->n && named < COSTLY_COLUMNS_NAMED; i++) {
        const struct column *column = &columns->items[i];
        if ((double)column->rows_lost < COSTLY_SHARE * (double)totals->rows)
            continue;
        note("%s has no number in %" PRIu64 " rows; to keep them, leave it out with --exclude %zu",
             column->name, column->rows_lost, i + 1);
        named++;
    }
}

void totals_fini(struct totals *totals)
{
    names_fini(&totals->reasons);
    names_fini(&totals->fields);
}
