#include "client/cli/output/combined.h"

#include <errno.h>
#include <inttypes.h>

#include "client/cli/output/json.h"
#include "client/cli/report.h"

_Noreturn static void fail_to_spool(void)
{
    fail("cannot keep the labels in a temporary file: %s", strerror(errno));
}

static FILE *open_spool(void)
{
    FILE *spool = tmpfile();
    if (!spool)
        fail_to_spool();
    return spool;
}

void combined_keep(struct combined *combined, const struct shoal_outcome *outcome, size_t n_rows)
{
    bool is_first = !combined->labels;
    if (is_first)
        *combined = (struct combined){open_spool(), open_spool(), open_spool()};
    for (size_t row = 0; row < n_rows; row++) {
        const char *comma = is_first && row == 0 ? "" : ", ";
        fprintf(combined->labels, "%s%" PRId64, comma, outcome->labels[row]);
        fputs(comma, combined->distances);
        print_json_number(combined->distances, outcome->distances[row]);
        fputs(comma, combined->scores);
        print_json_number(combined->scores, outcome->scores[row]);
    }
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

static void print_added(const struct totals *totals)
{
    printf(", \"count\": %" PRIu64 ", \"first_row\": %" PRIu64 ", \"duplicate\": false",
           totals->count, totals->first_row);
    if (totals->full)
        fputs(", \"full\": true", stdout);
    if (!totals->dims)
        return;
    printf(", \"dims\": %" PRIu64 ", \"fields\": ", totals->dims);
    if (totals->fields.n)
        print_json_names(names_view(&totals->fields));
    else
        fputs("null", stdout);
}

void combined_print(struct combined *combined, const struct totals *totals, bool is_add)
{
    putchar('{');
    if (is_add)
        printf("\"accepted\": %" PRIu64 ", ", totals->rows - totals->rejected);
    print_errors(totals);
    if (is_add)
        print_added(totals);
    if (combined->labels) {
        printf(", \"revision\": %" PRIu64, totals->revision);
        print_spool("labels", combined->labels);
        print_spool("distances", combined->distances);
        print_spool("scores", combined->scores);
    }
    puts("}");
}
