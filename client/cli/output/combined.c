#include "client/cli/output/combined.h"

#include <errno.h>
#include <inttypes.h>

#include "client/cli/output/json.h"
#include "client/cli/report.h"

_Noreturn static void fail_to_spool(void)
{
    fail("cannot keep the labels in a temporary file: %s", strerror(errno));
}

static const char *const keys[N_SPOOLS] = {"labels",     "distances",     "scores",
                                           "top_labels", "top_distances", "shares"};

/* Labels or numbers: one a row, or a list of `width` a row. */
struct series {
    const int64_t *labels;
    const double *numbers;
    size_t width;
    bool is_nested;
};

static void add_to_spool(FILE **file, struct series series, size_t n_rows)
{
    bool is_first = !*file;
    if (is_first && !(*file = tmpfile()))
        fail_to_spool();
    for (size_t i = 0; i < n_rows * series.width; i++) {
        fputs(is_first && i == 0 ? "" : ", ", *file);
        if (series.is_nested && i % series.width == 0)
            fputc('[', *file);
        if (series.labels)
            fprintf(*file, "%" PRId64, series.labels[i]);
        if (series.numbers)
            print_json_number(*file, series.numbers[i]);
        if (series.is_nested && (i + 1) % series.width == 0)
            fputc(']', *file);
    }
}

void combined_keep(struct combined *combined, const struct labelling *labelling)
{
    const struct details details = labelling->details;
    const struct series series[N_SPOOLS] = {
        {.labels = labelling->labels, .width = 1},
        {.numbers = labelling->distances, .width = 1},
        {.numbers = labelling->scores, .width = 1},
        {.labels = labelling->top_labels, .width = details.top, .is_nested = true},
        {.numbers = labelling->top_distances, .width = details.top, .is_nested = true},
        {.numbers = labelling->shares, .width = details.n_shares, .is_nested = true},
    };
    combined->details = details;
    for (size_t i = 0; i < N_SPOOLS; i++)
        if (series[i].width)
            add_to_spool(&combined->spools[i], series[i], labelling->n_rows);
}

static void print_spool(const char *key, FILE *spool)
{
    if (ferror(spool) || fseek(spool, 0, SEEK_SET) != 0)
        fail_to_spool();
    printf(", \"%s\": [", key);
    char bytes[1 << 16];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, spool)) > 0;)
        fwrite(bytes, 1, size, stdout);
    putchar(']');
    fclose(spool);
}

static void print_errors(const struct totals *totals)
{
    printf("\"rejected\": %" PRIu64 ", \"errors\": [", totals->rejected);
    for (size_t i = 0; i < totals->reasons.n; i++) {
        printf("%s[%" PRIu64 ", ", i ? ", " : "", totals->rejected_rows[i]);
        print_json_text(totals->reasons.items[i]);
        putchar(']');
    }
    putchar(']');
}

static void print_fields(struct shoal_names fields)
{
    fputs(", \"fields\": ", stdout);
    if (fields.n)
        print_json_names(fields);
    else
        fputs("null", stdout);
}

static void print_added(const struct totals *totals)
{
    printf(", \"count\": %" PRIu64 ", \"first_row\": %" PRIu64 ", \"duplicate\": false",
           totals->count, totals->first_row);
    if (totals->full)
        fputs(", \"full\": true", stdout);
}

static void print_model(const struct totals *totals)
{
    printf(", \"revision\": %" PRIu64, totals->revision);
    if (totals->names.size) {
        fputs(", \"names\": ", stdout);
        print_json(&totals->names);
    }
}

void combined_print(struct combined *combined, const struct totals *totals, bool is_add,
                    size_t n_sessions)
{
    putchar('{');
    if (is_add)
        printf("\"accepted\": %" PRIu64 ", ", totals->rows - totals->rejected);
    print_errors(totals);
    if (n_sessions)
        printf(", \"sessions\": %zu", n_sessions);
    if (!n_sessions && is_add)
        print_added(totals);
    if (!n_sessions && combined->spools[0])
        print_model(totals);
    if (combined->details.n_shares) {
        print_fields(combined->details.fields);
    } else if (!n_sessions && totals->dims) {
        printf(", \"dims\": %" PRIu64, totals->dims);
        print_fields(names_view(&totals->fields));
    }
    for (size_t i = 0; i < N_SPOOLS; i++)
        if (combined->spools[i])
            print_spool(keys[i], combined->spools[i]);
    puts("}");
}
