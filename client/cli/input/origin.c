#include "client/cli/input/origin.h"

#include <stdlib.h>

void origin_fini(struct origin *origin)
{
    free(origin->lines);
    pack_fini(&origin->text);
    free(origin->text_ends);
    for (size_t i = 0; i < origin->n_faults; i++)
        free(origin->faults[i].reason);
}

struct text origin_text(const struct origin *origin, size_t row)
{
    size_t start = row ? origin->text_ends[row - 1] : 0;
    return (struct text){origin->text.data + start, origin->text_ends[row] - start - 1};
}

const char *origin_fault(const struct origin *origin, size_t row)
{
    for (size_t i = 0; i < origin->n_faults; i++)
        if (origin->faults[i].row == row)
            return origin->faults[i].reason;
    return NULL;
}
