#include "engine/solve/draft.h"

#include "engine/solve/score.h"

void draft_take_curve(struct model *draft, const struct model *from)
{
    draft->n_curve = from ? from->n_curve : 0;
    for (size_t i = 0; i < draft->n_curve; i++)
        draft->curve[i] = from->curve[i];
}

static void drop_empty_clusters(struct model *draft)
{
    const size_t dims = draft->dims, n_clusters = draft->k;
    draft->k = 0;
    for (size_t c = 0; c < n_clusters; c++) {
        if (draft->weights[c] == 0)
            continue;
        const size_t kept = draft->k++;
        draft->radii[kept] = draft->radii[c];
        draft->weights[kept] = draft->weights[c];
        memmove(draft->centers + kept * dims, draft->centers + c * dims, dims * sizeof(double));
    }
}

/* The curve passes through the model's own cost, and never rises. */
static void fit_curve(struct model *draft)
{
    for (size_t i = 0; i < draft->n_curve; i++) {
        if (i + 1 <= draft->k)
            draft->curve[i] = i + 1 == draft->k ? draft->cost : fmax(draft->curve[i], draft->cost);
        if (i > 0)
            draft->curve[i] = fmin(draft->curve[i], draft->curve[i - 1]);
    }
}

int draft_finish(struct model *draft, const struct solve_options *options, struct model **out)
{
    drop_empty_clusters(draft);
    for (size_t c = 0; c < draft->k; c++)
        draft->radii[c] = radius_of(draft->radii[c], draft->weights[c]);
    draft->objective = options->objective;
    fit_curve(draft);
    int error = model_seal(draft);
    return error ? error : model_renumber(draft, options->previous, out);
}
