#include "sessions/option_table.h"

#include <math.h>

#include "engine/summary/summary.h"
#include "proto/limits.h"
#include "store/store.h"

_Static_assert(OPTION_COUNT <= 64, "a set of options is a uint64_t");

#define FLAG .type = OPTION_TYPE_FLAG
#define INTEGER(least, most) .type = OPTION_TYPE_INTEGER, .min = (least), .max = (most)
#define NUMBER(least, most) .type = OPTION_TYPE_NUMBER, .min = (least), .max = (most)
#define SECONDS(least, most) .type = OPTION_TYPE_SECONDS, .min = (least), .max = (most)
#define WORDS(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})
#define CHOICE(...) .type = OPTION_TYPE_CHOICE, WORDS(__VA_ARGS__)
#define TEXT .type = OPTION_TYPE_TEXT
#define OTHER .type = OPTION_TYPE_OTHER

#define CENTURY_SECONDS 3155760000.0

const struct option_spec option_specs[OPTION_COUNT] = {
    [OPTION_DIMS] = {"dims", INTEGER(1, LIMIT_DIMS), .help = "Numbers in a point."},
    [OPTION_FIELDS] = {"fields", OPTION_TYPE_NAMES, "The names of a point's numbers, in order.",
                       .min = 1, .max = LIMIT_DIMS},
    [OPTION_METHOD] = {"method",
                       CHOICE([SUMMARY_KMEANS] = "kmeans", [SUMMARY_FACILITY] = "facility",
                              [SUMMARY_PHASED] = "phased", [SUMMARY_CORESET] = "coreset"),
                       .help = "How the stream is summarised."},
    [OPTION_OBJECTIVE] = {"objective",
                          CHOICE([OBJECTIVE_MEANS] = "means", [OBJECTIVE_MEDIAN] = "median",
                                 [OBJECTIVE_CENTER] = "center"),
                          .help = "What the centers minimise."},
    [OPTION_K] = {"k", INTEGER(1, LIMIT_K), WORDS("auto"), .help = "The most centers."},
    [OPTION_CAPACITY] = {"capacity", INTEGER(SUMMARY_MIN_CAPACITY, LIMIT_CAPACITY),
                         .help = "The most facilities in the summary."},
    [OPTION_SEED] = {"seed", INTEGER(0, OPTION_UNBOUNDED), .help = "The source of randomness."},
    [OPTION_SCALE] = {"scale", OTHER,
                      WORDS([SCALING_NONE] = "none", [SCALING_STANDARD] = "standard"),
                      .help = "Divisors for the fields: a list, or a map by field name."},
    [OPTION_RANGES] = {"ranges", OTHER,
                       .help =
                           "[min, max] for all fields, a list of them, or a map by field name."},
    [OPTION_HALF_LIFE] = {"half_life", SECONDS(1e-3, CENTURY_SECONDS),
                          .help = "Seconds of event time in which a point's weight halves."},
    [OPTION_KEEP] = {"keep", CHOICE([KEEP_SUMMARY] = "summary", [KEEP_POINTS] = "points"),
                     .help = "Whether every point is stored beside the summary."},
    [OPTION_PIN_AFTER] = {"pin_after", INTEGER(1, OPTION_UNBOUNDED),
                          .help = "Pin the model once this many points are in."},
    [OPTION_EXPIRE] = {"expire", SECONDS(1e-3, CENTURY_SECONDS),
                       .help = "Idle seconds until the session is dropped."},
    [OPTION_NAMES] = {"names", OTHER, .help = "Names for clusters, as a map by id."},
    [OPTION_FACILITY_COST] = {"facility_cost", NUMBER(1e-100, 1e100),
                              .help = "The cost of opening a facility, in units of distance."},
    [OPTION_SITES] = {"sites", OTHER, .help = "The only points at which facilities may open."},
    [OPTION_SITE_COSTS] = {"site_costs", OTHER, .help = "The cost of opening each site."},
    [OPTION_CONSTANTS] = {"constants",
                          CHOICE([CONSTANTS_PRACTICAL] = "practical", [CONSTANTS_PROOF] = "proof"),
                          .help = "The phased method's default beta and gamma."},
    [OPTION_BETA] = {"beta", NUMBER(1.01, 1e6),
                     .help = "By how much each phase raises the lower bound on the cost."},
    [OPTION_GAMMA] = {"gamma", NUMBER(1.01, 1e6),
                      .help = "How many times that bound a phase may cost."},

    [OPTION_WEIGHTS] = {"weights", OTHER, .help = "One weight for all rows, or one for each."},
    [OPTION_TIME] = {"time", OTHER, .help = "Unix seconds: one for all rows, or one for each."},
    [OPTION_PRODUCER] = {"producer", .type = OPTION_TYPE_NAME,
                         .help = "Names one run of one sender, so that a retry counts once."},
    [OPTION_SEQ] = {"seq", INTEGER(1, OPTION_UNBOUNDED),
                    .help = "The producer's number for this call, rising by one."},
    [OPTION_ASSIGN] = {"assign", FLAG, .help = "Label the rows too."},
    [OPTION_ON] = {"on", CHOICE([ON_SUMMARY] = "summary", [ON_KEPT] = "kept"),
                   .help = "What the model is solved from."},
    [OPTION_REFINE] = {"refine", CHOICE([REFINE_NONE] = "none", [REFINE_BALL] = "ball"),
                       .help = "A last step that moves each center to the core of its cluster."},
    [OPTION_EXAMPLES] = {"examples", INTEGER(0, LIMIT_EXAMPLES),
                         .help = "Real points to show for each cluster."},
    [OPTION_TOP] = {"top", INTEGER(1, LIMIT_K), .help = "Nearest centers to list for each row."},
    [OPTION_EXPLAIN] = {"explain", FLAG, .help = "Give each field's share of each distance."},
    [OPTION_MAX_AGE] = {"max_age", SECONDS(0, INFINITY),
                        .help = "Seconds for which a model that misses points will do."},
    [OPTION_PACKED] = {"packed", FLAG, .help = "Reply with packed arrays."},
    [OPTION_PROGRESS] = {"progress", FLAG, .help = "Send progress notifications."},
    [OPTION_PREFIX] = {"prefix", TEXT, .help = "Only the sessions whose names start with this."},
    [OPTION_SORT] = {"sort",
                     CHOICE([LISTING_BY_NAME] = "name", [LISTING_BY_ARRIVAL] = "last_arrival",
                            [LISTING_BY_SCORE] = "worst_score"),
                     .help = "The order: by name, latest first, or worst first."},
    [OPTION_REVERSE] = {"reverse", FLAG, .help = "Earliest first, or best first."},
    [OPTION_AFTER] = {"after", TEXT, .help = "The `next` of the reply before."},
    [OPTION_START] = {"start", INTEGER(0, OPTION_UNBOUNDED), .help = "The first row."},
    [OPTION_LIMIT] = {"limit", INTEGER(1, OPTION_UNBOUNDED), .help = "The most in one reply."},
    [OPTION_REPLACE] = {"replace", FLAG, .help = "Overwrite the session if it exists."},
    [OPTION_SCORE] = {"score", NUMBER(0, 1e100), .help = "A row that scores more is an anomaly."},
    [OPTION_SILENCE] = {"silence", SECONDS(1, CENTURY_SECONDS),
                        .help = "Seconds without points after which a session is silent."},
    [OPTION_AFTER_EVENT] = {"after", INTEGER(0, OPTION_UNBOUNDED),
                            .help = "The id of the last event that was seen."},
};
