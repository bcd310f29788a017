/* What `add` and `assign` say about each row of a batch. */
#ifndef SHOAL_COMMANDS_LABELLING_H
#define SHOAL_COMMANDS_LABELLING_H

#include "commands/command.h"

/* Starts zeroed. */
struct labelling {
    struct assignment rows; /* filled in for the good rows; there is room for all */
    uint64_t revision;
};

/* Errors: SHOAL_EBUSY. */
int labelling_init(struct labelling *labelling, const struct batch *batch, struct error *error);
void labelling_fini(struct labelling *labelling);

/* Labels the good rows by `solution`, or with -1 if that is NULL. Errors: SHOAL_EBUSY. */
int labelling_assign(struct labelling *labelling, const struct batch *batch,
                     const struct solution *solution, struct error *error);

/* Adds revision, labels, distances and scores to a reply, giving rejected rows their places. */
void labelling_pack(struct labelling *labelling, const struct batch *batch, const struct call *call,
                    struct pack_entries *map);

/* Adds `rejected` and `errors` to a reply. */
void rejections_pack(const struct batch *batch, const struct fields *fields,
                     struct pack_entries *map);

#endif
