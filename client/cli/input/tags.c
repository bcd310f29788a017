#include "client/cli/input/tags.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <uninorm.h>

#include "client/cli/memory.h"
#include "proto/limits.h"

#define ROWS_SURVEYED 20000

static const struct column *key_column(const struct tags *tags)
{
    return &tags->columns->items[tags->selection->tags[tags->selection->n_times]];
}

void tags_init(struct tags *tags, const struct selection *selection, const struct columns *columns,
               const struct input_options *options, size_t batch_rows)
{
    *tags = (struct tags){.selection = selection, .columns = columns};
    if (selection->n_times) {
        timeline_init(&tags->timeline, selection->n_times, options);
        tags->times = allocate_zeroed(batch_rows, sizeof *tags->times);
    }
    if (!options->by)
        return;
    const struct column *column = key_column(tags);
    if (column->role == COLUMN_READINGS && column->trend.has_fractions)
        fail("--by %s would make a session of every reading; name the column that says which "
             "machine a row is from",
             column->name);
    tags->numbers = must(json_object());
    tags->groups = allocate_zeroed(batch_rows, sizeof *tags->groups);
}

void tags_fini(struct tags *tags)
{
    names_fini(&tags->keys);
    json_decref(tags->numbers);
    free(tags->times);
    free(tags->groups);
}

void tags_pick(const struct tags *tags, const struct cells *row, struct cell cells[MAX_TAGS])
{
    for (size_t i = 0; i < tags->selection->n_tags; i++)
        cells[i] = row->items[tags->selection->tags[i]];
}

static enum time_status read_time(struct tags *tags, const struct cell *cells, double *out)
{
    *out = NAN;
    return timeline_read(&tags->timeline, cells,
                         tags->columns->items[tags->selection->tags[0]].style, out);
}

/* Fails at the first time whose status is fatal, or if none is a time at all. */
static void check_times(struct tags *tags, struct sheet *sheet, struct source ahead,
                        bool (*is_fatal)(enum time_status))
{
    char *first_fault = NULL;
    bool has_times = false;
    struct record record;
    for (size_t n = 0; n < ROWS_SURVEYED && source_take_record(&ahead, &record); n++) {
        if (sheet_split(sheet, record.text) != SHEET_ROW)
            continue;
        struct cell cells[MAX_TAGS];
        tags_pick(tags, &sheet->cells, cells);
        enum time_status status = read_time(tags, cells, &(double){0});
        has_times |= status != TIME_UNREADABLE && status != TIME_ODD_NUMBER;
        if (status == TIME_READ || (first_fault && !is_fatal(status)))
            continue;
        char *reason = timeline_explain(&tags->timeline, status);
        if (is_fatal(status))
            fail("%s: line %" PRIu64 ": %s", sheet->name, record.line, reason);
        first_fault = format_string("%s: line %" PRIu64 ": %s", sheet->name, record.line, reason);
        free(reason);
    }
    if (first_fault && !has_times)
        fail("%s", first_fault);
    free(first_fault);
}

static bool is_contradiction(enum time_status status)
{
    return status == TIME_MIXED_ORDERS;
}

static bool is_doubt(enum time_status status)
{
    return status >= TIME_AMBIGUOUS;
}

void tags_survey(struct tags *tags, struct sheet *sheet, struct source ahead)
{
    if (!tags->times)
        return;
    /* A later date may settle the order of the first ones. */
    check_times(tags, sheet, ahead, is_contradiction);
    check_times(tags, sheet, ahead, is_doubt);
    tags->timeline.previous = 0;
}

static uint32_t look_up(const struct tags *tags, struct text key)
{
    const json_t *known = json_object_getn(tags->numbers, key.data, key.size);
    return known ? (uint32_t)json_integer_value(known) : NO_GROUP;
}

static void remember(const struct tags *tags, struct text key, uint32_t group)
{
    if (json_object_setn_new(tags->numbers, key.data, key.size, json_integer(group)) != 0)
        fail_out_of_memory();
}

/* Spellings that look alike, as with a no-break space, are one group. */
static uint32_t find_group(struct tags *tags, struct text spelling)
{
    uint32_t group = look_up(tags, spelling);
    if (group != NO_GROUP || spelling.size == 0 || spelling.size > LIMIT_NAME_BYTES ||
        !text_is_printable(spelling))
        return group;
    size_t size;
    char *normal = must(
        u8_normalize(UNINORM_NFKC, (const uint8_t *)spelling.data, spelling.size, NULL, &size));
    struct text key = trim_spaces((struct text){normal, size});
    group = look_up(tags, key);
    if (group == NO_GROUP && key.size) {
        group = (uint32_t)tags->keys.n;
        names_add(&tags->keys, key);
        remember(tags, key, group);
    }
    remember(tags, spelling, group);
    free(normal);
    return group;
}

static char *read_group(struct tags *tags, const struct cell *cell, uint32_t *out)
{
    char digits[32];
    struct text key = cell->text.size ? cell->text : text_of("");
    if (cell->is_number)
        key = (struct text){digits, (size_t)snprintf(digits, sizeof digits, "%.17g", cell->number)};
    *out = find_group(tags, key);
    if (*out != NO_GROUP)
        return NULL;
    if (key.size == 0)
        return format_string("%s has no value", key_column(tags)->name);
    return format_string("%s is \"%.*s\", which cannot name a session%s", key_column(tags)->name,
                         TEXT_ARGS(key),
                         key.size > LIMIT_NAME_BYTES ? "" : "; is --encoding needed?");
}

char *tags_read(struct tags *tags, const struct cell *cells, size_t row)
{
    static const struct cell none[MAX_TAGS];
    cells = cells ? cells : none;
    enum time_status status = tags->times ? read_time(tags, cells, &tags->times[row]) : TIME_READ;
    char *reason = tags->groups
                       ? read_group(tags, &cells[tags->selection->n_times], &tags->groups[row])
                       : NULL;
    return reason || status == TIME_READ ? reason : timeline_explain(&tags->timeline, status);
}
