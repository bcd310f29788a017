/* A model with its place in a session's history, and the rules for when it is fresh enough. */
#ifndef SHOAL_SESSIONS_SOLUTION_H
#define SHOAL_SESSIONS_SOLUTION_H

#include "engine/solve/model.h"
#include "sessions/settings.h"

/* What a model is solved for. */
struct goal {
    uint32_t k; /* 0 for automatic */
    enum objective objective;
    bool ball;
    bool on_kept;
};

/* The k of a model that answers nothing, and is only there to pass on its ids. */
#define GOAL_FORERUNNER UINT32_MAX

/* It never changes once it is shared; threads share it by reference. */
struct solution {
    atomic_uint references;
    struct model *model;
    struct goal goal;
    uint64_t revision;
    double solved_at; /* Unix seconds */
    /* Of the state that it was solved from. */
    uint64_t version;
    uint64_t count;
    double weight, present;
};

/* Enough of a session to answer from its served model. Zeroed, the session does not exist. */
struct view {
    struct settings *settings;
    struct solution *served; /* may be NULL */
    uint64_t version;
    double weight, present;
    bool pinned;
};

struct query {
    struct goal goal;
    double max_age; /* seconds */
    bool tolerant;  /* takes a model that misses a few points, as `assign` does */
    bool unpinned;  /* takes no model for being pinned */
};

/* The goal of the session's served model. Any other is exploratory. */
struct goal goal_served(const struct settings *settings);
bool goal_equal(struct goal a, struct goal b);

/* Without a model yet. NULL if memory runs out. */
struct solution *solution_new(void);
/* Both accept NULL. */
struct solution *solution_retain(struct solution *solution);
void solution_release(struct solution *solution);

static inline bool solution_is_forerunner(const struct solution *solution)
{
    return solution->goal.k == GOAL_FORERUNNER;
}

/* Whether `solution`, which may be NULL, answers `query` on a session that looks like `view`. */
bool solution_suits(const struct solution *solution, const struct view *view,
                    const struct query *query);

void solution_encode(const struct solution *solution, struct encoder *encoder);
/* The caller releases *out, even on failure. Errors: -EBADMSG, -ENOMEM. */
int solution_decode(struct decoder *decoder, struct solution **out);

struct view view_retain(struct view view);
void view_release(struct view *view);

#endif
