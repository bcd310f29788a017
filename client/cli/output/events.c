/* An event as a sentence. */
#include <stdio.h>
#include <sys/param.h>

#include "client/cli/memory.h"
#include "client/cli/output/plain.h"
#include "client/cli/output/views.h"
#include "proto/duration.h"

#define MOST 0.5     /* of the distance, in a lone cause */
#define NOTABLE 0.15 /* in one of several */
#define COORDINATES_SHOWN 8

static void print_text(const struct shoal_value *value)
{
    char *text = in_words(value);
    fputs(text, stdout);
    free(text);
}

static void print_time(double unix_seconds)
{
    char *text = time_in_words(unix_seconds);
    fputs(text, stdout);
    free(text);
}

static void print_score(const char *name, double score)
{
    printf(score < 1e6 ? " (%s %.1f)" : " (%s %.2g)", name, score);
}

static void tell_anomaly(const struct shoal_value *event)
{
    fputs(" is unusual", stdout);
    print_score("score", number_at(event, "score"));
    const struct shoal_value *causes = shoal_value_get(event, "causes");
    for (size_t i = 0; i < length_of(causes); i++) {
        double share = shoal_value_number(item_of(&causes->items[i], 1));
        if (i > 0 && share < NOTABLE)
            break;
        fputs(i > 0 ? ", " : share > MOST ? ", mostly " : ", partly ", stdout);
        print_text(item_of(&causes->items[i], 0));
        printf(" (%.0f%%)", 100 * share);
    }
}

static void tell_normal(const struct shoal_value *event)
{
    double rows = number_at(event, "rows");
    printf(" is normal again, after %.0f unusual row%s", rows, rows == 1 ? "" : "s");
    print_score("peak", number_at(event, "peak"));
}

static void print_cluster(const char *verb, const struct shoal_value *event)
{
    printf(" %s cluster %.0f", verb, number_at(event, "cluster"));
    if (text_at(event, "name")) {
        fputs(" (", stdout);
        print_text(shoal_value_get(event, "name"));
        putchar(')');
    }
    const struct shoal_value *center = shoal_value_get(event, "center");
    for (size_t i = 0; i < MIN(length_of(center), COORDINATES_SHOWN); i++)
        printf("%s%.5g", i ? ", " : " at ", shoal_value_number(&center->items[i]));
    fputs(length_of(center) > COORDINATES_SHOWN ? ", ..." : "", stdout);
}

static void tell_born(const struct shoal_value *event)
{
    print_cluster("has gained", event);
}

static void tell_retired(const struct shoal_value *event)
{
    print_cluster("has lost", event);
}

static void tell_rejecting(const struct shoal_value *event)
{
    fputs(" is rejecting its rows: ", stdout);
    print_text(shoal_value_get(event, "reason"));
}

static void tell_accepting(const struct shoal_value *event)
{
    (void)event;
    fputs(" is accepting its rows again", stdout);
}

static void tell_silent(const struct shoal_value *event)
{
    printf(" has been silent for %s",
           duration_roughly(number_at(event, "at") - number_at(event, "last_arrival")).text);
}

static void tell_resumed(const struct shoal_value *event)
{
    printf(" is sending again, after %s", duration_roughly(number_at(event, "seconds")).text);
}

static void tell_missed(const struct shoal_value *event)
{
    fputs(" events since ", stdout);
    print_time(number_at(event, "since"));
    fputs(" may have been missed", stdout);
}

static void tell_other(const struct shoal_value *event)
{
    fputs(": ", stdout);
    print_text(event);
}

static view *teller_for(const char *type)
{
    static const struct {
        const char *type;
        view *tell;
    } tellers[] = {
        {"anomaly", tell_anomaly}, {"normal", tell_normal},       {"born", tell_born},
        {"retired", tell_retired}, {"rejecting", tell_rejecting}, {"accepting", tell_accepting},
        {"silent", tell_silent},   {"resumed", tell_resumed},     {"missed", tell_missed},
    };
    for (size_t i = 0; type && i < sizeof tellers / sizeof *tellers; i++)
        if (strcmp(tellers[i].type, type) == 0)
            return tellers[i].tell;
    return tell_other;
}

void view_event(const struct shoal_value *reply)
{
    view *tell = teller_for(text_at(reply, "type"));
    print_time(number_at(reply, "at"));
    putchar(' ');
    if (tell != tell_missed) {
        putchar(' ');
        print_text(shoal_value_get(reply, "session"));
    }
    tell(reply);
    putchar('\n');
}
