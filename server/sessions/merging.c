#include "sessions/merging.h"

/* What a new target does not take from its first source. */
#define UNINHERITED (OPT(NAMES) | OPT(PIN_AFTER) | OPT(EXPIRE))
#define SHAPE (OPT(DIMS) | OPT(FIELDS))
#define MAX_MERGED_ROWS (STATE_MAX_ROWS / 2) /* which leaves room for any stream */

static const struct settings *settings_of(const struct merge_source *source)
{
    return source->contents.state->settings;
}

static bool all_keep_points(const struct merge_source *sources, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (!settings_of(&sources[i])->keeps_points)
            return false;
    return true;
}

static int choose_settings(const struct session *session, const struct merge_source *sources,
                           size_t n, struct settings **out, struct error *error)
{
    size_t first = 0;
    while (first + 1 < n && settings_of(&sources[first])->summary.dims == 0)
        first++;
    const struct settings *model = settings_of(&sources[first]);
    const struct settings *own = session->contents.state ? session->contents.state->settings : NULL;

    struct options taken = model->options;
    if (own)
        taken.given &= own->summary.dims ? 0 : SHAPE;
    else if (settings_are_facility(model))
        taken.given &= SHAPE | OPT(SCALE) | OPT(RANGES) | OPT(KEEP);
    taken.given &= ~(UNINHERITED | (all_keep_points(sources, n) ? 0 : OPT(KEEP)));
    return settings_derive(own ? &own->options : NULL, &taken, out, error);
}

static int check_fields(const struct settings *target, const struct merge_source *source,
                        struct error *error)
{
    const struct settings *other = settings_of(source);
    if (other->summary.dims != target->summary.dims)
        return error_set(error, SHOAL_ECONFLICT,
                         "the dims differ: \"%s\" has %u dimensions, but the target has %u",
                         source->name, other->summary.dims, target->summary.dims);
    if (other->fields.n != target->fields.n)
        return error_set(error, SHOAL_ECONFLICT,
                         "the fields differ: those of \"%s\" are %s, but the target's are not",
                         source->name, other->fields.n ? "named" : "unnamed");
    for (uint32_t dim = 0; dim < target->fields.n; dim++) {
        struct field_label theirs = fields_label(&other->fields, dim);
        struct field_label ours = fields_label(&target->fields, dim);
        if (strcmp(theirs.text, ours.text) != 0)
            return error_set(error, SHOAL_ECONFLICT,
                             "the fields differ: field %u is \"%.80s\" in \"%s\", but \"%.80s\" in "
                             "the target",
                             dim, theirs.text, source->name, ours.text);
    }
    return 0;
}

/* The target must not need what the source never recorded. */
static int check_source(const struct settings *target, const struct merge_source *source,
                        struct error *error)
{
    const struct settings *other = settings_of(source);
    const char *lack = NULL;
    if (other->summary.dims == 0)
        return 0;
    if (target->summary.objective == OBJECTIVE_CENTER &&
        other->summary.objective != OBJECTIVE_CENTER)
        lack = "the objective differs: the target bounds its largest distance";
    else if (target->summary.scaling != SCALING_NONE && other->summary.scaling == SCALING_NONE)
        lack = "the scale differs: the target is scaled";
    else if (target->keeps_points && !other->keeps_points)
        lack = "keep differs: the target keeps its points";
    int status = check_fields(target, source, error);
    if (status == 0 && lack)
        return error_set(error, SHOAL_ECONFLICT, "%s, unlike \"%s\"", lack, source->name);
    return status;
}

static int check_sources(const struct session *session, const struct settings *target,
                         const struct merge_source *sources, size_t n, struct error *error)
{
    if (settings_are_facility(target))
        return error_set(error, SHOAL_EINVALID,
                         "a facility session cannot be merged into: it decides row by row");
    size_t kept_bytes = 0;
    uint64_t rows = session->contents.state ? session->contents.state->rows : 0;
    for (size_t i = 0; i < n; i++) {
        if (check_source(target, &sources[i], error) < 0)
            return error->code;
        rows += sources[i].contents.state->rows;
        if (rows > MAX_MERGED_ROWS)
            return error_set(error, SHOAL_ETOO_LARGE,
                             "a merge may give at most 2^61 rows; each merge counts its sources "
                             "again, so merge into a new session");
        kept_bytes += target->keeps_points ? sources[i].contents.kept.size : 0;
    }
    return session_check_room(session, kept_bytes, error);
}

static int add_source(struct contents *target, const struct contents *source)
{
    struct state *state = target->state;
    int status = 0;
    if (state->settings->keeps_points)
        status =
            kept_append_encoded(&target->kept, kept_bytes(source->kept),
                                state->settings->summary.dims, source->state->rows, state->rows);
    return status < 0 ? status : state_merge(state, source->state);
}

int session_merge(struct session *session, const struct merge_source *sources, size_t n,
                  const struct stamp *stamp, struct error *error)
{
    struct settings *settings = NULL;
    int status = choose_settings(session, sources, n, &settings, error);
    if (status == 0)
        status = check_sources(session, settings, sources, n, error);
    if (status == 0)
        status = session_configure(session, settings, error);
    settings_release(settings);
    if (status < 0)
        return status;

    struct state *state = session->contents.state;
    status = marks_record(&state->marks, stamp, state->rows);
    for (size_t i = 0; status == 0 && i < n; i++)
        status = add_source(&session->contents, &sources[i].contents);
    return status < 0 ? session_give_up(session, error) : 0;
}
