#include "engine/summary/distinct.h"

#include <errno.h>

#include "engine/base/array.h"
#include "engine/base/random.h"

void distinct_fini(struct distinct *distinct)
{
    free(distinct->slots);
    *distinct = (struct distinct){0};
}

static uint64_t hash(struct rows row)
{
    uint64_t sum = 0;
    for (uint32_t dim = 0; dim < row.dims; dim++) {
        double value = rows_at(row, 0, dim) + 0.0; /* turns -0 into 0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        sum += random_bits(dim, bits);
    }
    return sum;
}

static bool equals(struct rows row, const double *point)
{
    for (uint32_t dim = 0; dim < row.dims; dim++)
        if (rows_at(row, 0, dim) != point[dim])
            return false;
    return true;
}

/* The slot that holds the row, or the empty one where it belongs. */
static uint32_t *slot_of(const struct distinct *distinct, const struct facilities *facilities,
                         struct rows row)
{
    for (uint64_t place = hash(row);; place++) {
        uint32_t *slot = &distinct->slots[place & (distinct->n_slots - 1)];
        if (*slot == DISTINCT_NONE || equals(row, facilities_mean(facilities, *slot)))
            return slot;
    }
}

int distinct_update(struct distinct *distinct, const struct facilities *facilities)
{
    if (distinct->n_slots < 2 * (size_t)facilities->n) {
        size_t n_slots = 4;
        while (n_slots < 2 * (size_t)facilities->n)
            n_slots *= 2;
        if (!array_resize(&distinct->slots, n_slots, sizeof(uint32_t)))
            return -ENOMEM;
        memset(distinct->slots, 0xff, n_slots * sizeof(uint32_t));
        distinct->n_slots = n_slots;
        distinct->n = 0;
    }
    for (; distinct->n < facilities->n; distinct->n++)
        *slot_of(distinct, facilities, facilities_row(facilities, distinct->n)) = distinct->n;
    return 0;
}

uint32_t distinct_find(const struct distinct *distinct, const struct facilities *facilities,
                       struct rows row)
{
    return distinct->n ? *slot_of(distinct, facilities, row) : DISTINCT_NONE;
}
