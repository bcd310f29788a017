#include "engine/solve/model.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/solve/score.h"

struct model *model_new(uint32_t dims, uint32_t k)
{
    return model_new_scaled(dims, k, NULL);
}

struct model *model_new_scaled(uint32_t dims, uint32_t k, const double *divisors)
{
    struct model *model = malloc(sizeof *model);
    if (!model)
        return NULL;
    *model = (struct model){
        .dims = dims,
        .k = k,
        .ids = array_new(k, sizeof(int64_t)),
        .centers = array_new((size_t)k * dims, sizeof(double)),
        .weights = array_new(k, sizeof(double)),
        .radii = array_new(k, sizeof(double)),
        .divisors = divisors ? array_new(dims, sizeof(double)) : NULL,
        .score_units = array_new(k, sizeof(double)),
    };
    if (model->divisors)
        memcpy(model->divisors, divisors, dims * sizeof(double));
    if (model->ids && model->centers && model->weights && model->radii && model->score_units &&
        (model->divisors || !divisors))
        return model;
    model_free(model);
    return NULL;
}

int model_seal(struct model *model)
{
    if (model->k == 0)
        return 0;
    double weight = 0, spread = 0;
    for (size_t i = 0; i < model->k; i++) {
        weight += model->weights[i];
        spread += model->weights[i] * model->radii[i] * model->radii[i];
    }
    for (size_t i = 0; i < model->k; i++)
        model->score_units[i] = score_unit(model->radii[i], radius_of(spread, weight));
    model->lacks_radii = model->score_units[array_argmin(model->score_units, model->k)] == 0;
    model->finder.divisors = model->divisors;
    int error = finder_fit(&model->finder, model->centers, model->dims, model->k);
    return error ? error
                 : sieve_fit(&model->sieve, &model->finder, array_argmax(model->weights, model->k));
}

size_t model_bytes(const struct model *model)
{
    size_t numbers = ((size_t)model->k + 1) * (model->dims + 4);
    return sizeof *model + numbers * sizeof(double) + finder_bytes(&model->finder);
}

void model_free(struct model *model)
{
    if (!model)
        return;
    finder_fini(&model->finder);
    sieve_fini(&model->sieve);
    free(model->ids);
    free(model->centers);
    free(model->weights);
    free(model->radii);
    free(model->divisors);
    free(model->score_units);
    free(model);
}

/* Up to this size a plain scan beats the sieve, whose work on each row only pays with many
 * centers. */
static bool is_small(const struct model *model)
{
    return !model->divisors && model->dims <= KERNEL_SCAN_MAX_DIMS &&
           model->k <= 10 + 24 / model->dims;
}

int model_match(const struct model *model, struct rows rows, struct model_matches *out)
{
    if (!is_small(model))
        return sieve_search(&model->sieve, &model->finder, rows, out->nearest, out->dist_sq);
    kernels()->scan(rows, model->centers, model->k, out->nearest, out->dist_sq);
    return 0;
}

static void report(const struct model *model, const struct model_matches *matches, size_t n,
                   struct assignment out)
{
    const int64_t *ids = model->ids;
    const double *score_units = model->score_units;
    double units[MODEL_MATCH_ROWS];
    for (size_t i = 0; i < n; i++) {
        const size_t nearest = matches->nearest[i];
        out.labels[i] = ids[nearest];
        units[i] = score_units[nearest];
    }
    kernels()->score(matches->dist_sq, units, n, out.distances, out.scores);
    for (size_t i = 0; model->lacks_radii && i < n; i++)
        out.scores[i] = score_of(out.distances[i], units[i]);
}

int model_assign(const struct model *model, struct rows rows, const struct assignment *out)
{
    for (size_t first = 0; first < rows.n; first += MODEL_MATCH_ROWS) {
        const size_t n = size_min(MODEL_MATCH_ROWS, rows.n - first);
        struct model_matches matches;
        int error = model_match(model, rows_slice(rows, first, n), &matches);
        if (error)
            return error;
        report(
            model, &matches, n,
            (struct assignment){out->labels + first, out->distances + first, out->scores + first});
    }
    return 0;
}

void model_encode(const struct model *model, struct encoder *encoder)
{
    const size_t n_divisors = model->divisors ? model->dims : 0;
    encode_u32(encoder, model->dims);
    encode_u32(encoder, model->k);
    encode_u32(encoder, (uint32_t)n_divisors);
    if (n_divisors)
        encode_bytes(encoder, model->divisors, sizeof(double) * n_divisors);
    encode_u32(encoder, model->objective);
    encode_u64(encoder, (uint64_t)model->next_id);
    encode_f64(encoder, model->cost);
    encode_f64(encoder, model->opening_cost);
    encode_bytes(encoder, model->ids, sizeof(int64_t) * model->k);
    encode_bytes(encoder, model->weights, sizeof(double) * model->k);
    encode_bytes(encoder, model->radii, sizeof(double) * model->k);
    encode_bytes(encoder, model->centers, sizeof(double) * model->k * model->dims);
    encode_u32(encoder, model->n_curve);
    encode_bytes(encoder, model->curve, sizeof(double) * model->n_curve);
}

static bool are_finite_from(double lowest, const double *values, size_t n)
{
    for (size_t i = 0; i < n; i++)
        if (!(values[i] >= lowest && values[i] <= DBL_MAX))
            return false;
    return true;
}

static bool is_sound(const struct model *model)
{
    int64_t last_id = -1;
    for (size_t i = 0; i < model->k; i++) {
        if (model->ids[i] <= last_id)
            return false;
        last_id = model->ids[i];
    }
    return last_id < model->next_id && model->next_id < INT64_MAX / 2 &&
           (unsigned)model->objective <= OBJECTIVE_CENTER &&
           are_finite_from(0, (double[]){model->cost, model->opening_cost}, 2) &&
           are_finite_from(0, model->curve, model->n_curve) &&
           are_finite_from(0, model->radii, model->k) &&
           are_finite_from(DBL_TRUE_MIN, model->weights, model->k) &&
           are_finite_from(DBL_TRUE_MIN, model->divisors, model->divisors ? model->dims : 0) &&
           rows_are_means(rows_of(model->centers, model->dims, model->k));
}

static void decode_members(struct decoder *decoder, struct model *model)
{
    model->objective = (enum objective)decode_u32(decoder);
    model->next_id = (int64_t)decode_u64(decoder);
    model->cost = decode_f64(decoder);
    model->opening_cost = decode_f64(decoder);
    decode_bytes(decoder, model->ids, sizeof(int64_t) * model->k);
    decode_bytes(decoder, model->weights, sizeof(double) * model->k);
    decode_bytes(decoder, model->radii, sizeof(double) * model->k);
    decode_bytes(decoder, model->centers, sizeof(double) * model->k * model->dims);
    const uint32_t n_curve = decode_u32(decoder);
    model->n_curve = decoder_require(decoder, n_curve <= MODEL_MAX_CURVE) ? n_curve : 0;
    decode_bytes(decoder, model->curve, sizeof(double) * model->n_curve);
}

int model_decode(struct decoder *decoder, struct model **out)
{
    const uint32_t dims = decode_u32(decoder);
    const uint32_t k = decode_u32(decoder);
    const uint32_t n_divisors = decode_u32(decoder);
    const void *divisors = decoder_take(decoder, sizeof(double) * n_divisors);
    if (!decoder_require(decoder,
                         (dims > 0 || k == 0) && (n_divisors == 0 || n_divisors == dims)) ||
        !decoder_holds(decoder, k, sizeof(double) * ((size_t)dims + 3)))
        return -EBADMSG;
    struct model *model = model_new_scaled(dims, k, n_divisors ? divisors : NULL);
    if (!model)
        return -ENOMEM;

    decode_members(decoder, model);
    int error = decoder_require(decoder, is_sound(model)) ? model_seal(model) : -EBADMSG;
    if (error)
        model_free(model);
    else
        *out = model;
    return error;
}
