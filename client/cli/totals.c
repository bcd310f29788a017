#include "client/cli/totals.h"

#include <inttypes.h>

#include "client/cli/values.h"

#define ROWS_NAMED 5
#define COSTLY_SHARE 0.05 /* of all rows, lost to one column */
#define COSTLY_COLUMNS_NAMED 5

void rejects_add(struct rejects *rejects, size_t row, const char *reason)
{
    if (rejects->n == LIMIT_ROW_ERRORS) {
        if (row > rejects->items[rejects->n - 1].row)
            return;
        free(rejects->items[--rejects->n].reason);
    }
    size_t at = rejects->n++;
    for (; at > 0 && rejects->items[at - 1].row > row; at--)
        rejects->items[at] = rejects->items[at - 1];
    rejects->items[at].row = row;
    rejects->items[at].reason = must(strdup(reason));
}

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

static struct shoal_value copy_names(struct shoal_cluster_names names, struct pool *pool)
{
    struct shoal_entry *entries = pool_allocate(pool, names.n, sizeof *entries);
    for (size_t i = 0; i < names.n; i++) {
        entries[i].key = pool_keep(pool, format_string("%" PRId64, names.items[i].id));
        entries[i].value = text_value(pool_keep(pool, strdup(names.items[i].name)));
    }
    return map_value(entries, names.n);
}

void totals_add_outcome(struct totals *totals, size_t n_rows, const struct shoal_outcome *outcome)
{
    if (totals->rows == 0) {
        totals->names = copy_names(outcome->names, &totals->pool);
        totals->first_row = outcome->first_row;
        totals->dims = outcome->dims;
        for (size_t i = 0; i < outcome->fields.n; i++)
            names_add(&totals->fields, text_of(outcome->fields.items[i]));
    }
    totals->rows += n_rows;
    totals->rejected += outcome->rejected;
    totals->count = outcome->count;
    totals->revision = outcome->revision;
    if (outcome->full && !totals->full)
        note("the session is at capacity, so no more facilities open; raise it with `shoal "
             "configure --capacity`");
    totals->full |= outcome->full;
}

void totals_add_rejects(struct totals *totals, const struct origin *origin, struct rejects *rejects)
{
    for (size_t i = 0; i < rejects->n; i++) {
        if (totals->reasons.n < LIMIT_ROW_ERRORS)
            add_error(totals, origin,
                      &(struct shoal_row_error){rejects->items[i].row, rejects->items[i].reason});
        free(rejects->items[i].reason);
    }
    rejects->n = 0;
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
    pool_fini(&totals->pool);
}
