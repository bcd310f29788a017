/* What `add` and `assign` say about each row of a batch. */
#ifndef SHOAL_COMMANDS_LABELLING_H
#define SHOAL_COMMANDS_LABELLING_H

#include "commands/command.h"

/* Starts zeroed. The arrays have room for all rows, and are filled in for the good ones. */
struct labelling {
    struct assignment rows;
    uint64_t revision;
    uint32_t top; /* 0 unless it was asked for */
    int64_t *top_labels;
    double *top_distances;
    double *shares; /* NULL unless they were asked for */
};

/* Errors: SHOAL_ETOO_LARGE, if labelling so many rows is too much for one call. */
int labelling_check_work(size_t n, uint32_t dims, uint32_t k, struct error *error);

/* Makes room for `n` rows in labelling->rows. Errors: SHOAL_EBUSY. */
int labelling_init(struct labelling *labelling, size_t n, struct error *error);
void labelling_fini(struct labelling *labelling);

/* Labels the good rows by `solution`, or with -1 if that is NULL, with the details that the call
 * asks for. Errors: SHOAL_ETOO_LARGE, SHOAL_EBUSY. */
int labelling_assign(struct labelling *labelling, const struct batch *batch,
                     const struct solution *solution, const struct call *call);

/* Adds it all to a reply, giving rejected rows their places. */
void labelling_pack(struct labelling *labelling, const struct batch *batch, const struct call *call,
                    struct pack_entries *map);

/* Adds `rejected` and `errors` to a reply. */
void rejections_pack(const struct batch *batch, const struct fields *fields,
                     struct pack_entries *map);

#endif
