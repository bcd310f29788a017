#include "engine/base/rows.h"

#include <math.h>

#include "engine/kernels/kernels.h"

void rows_read(struct rows rows, size_t row, double *point)
{
    for (uint32_t dim = 0; dim < rows.dims; dim++)
        point[dim] = rows_at(rows, row, dim);
}

size_t rows_count_valid(struct rows rows)
{
    return rows.dims ? kernels()->count_valid_values(rows) / rows.dims : rows.n;
}

bool rows_are_means(struct rows rows)
{
    for (size_t row = 0; row < rows.n; row++)
        for (uint32_t dim = 0; dim < rows.dims; dim++)
            if (!(fabs(rows_at(rows, row, dim)) <= 2 * ROWS_MAX_MAGNITUDE))
                return false;
    return true;
}
