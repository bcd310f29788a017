/* The names and numbers that let the server count a repeated batch once. */
#ifndef SHOAL_CLIENT_PRODUCER_H
#define SHOAL_CLIENT_PRODUCER_H

#include <stdint.h>
#include <uthash.h>

#include "proto/pack.h"

/* This client, as one session knows it. */
struct producer {
    uint64_t name[2];
    uint64_t last_seq; /* handed out so far */
    bool has_gap;      /* a number went unused, so the server refuses all later ones */
    UT_hash_handle hh;
    char session[];
};

/* Finds or makes the session's producer in a table that starts as NULL. NULL if memory runs out. */
struct producer *producer_for(struct producer **table, const char *session);
void producers_free(struct producer **table);

/* Takes a name that no server has seen, and numbers from 1 again. */
void producer_renew(struct producer *producer);

/* Writes the options `producer` and `seq` of the next batch, and returns that seq. */
uint64_t producer_stamp(struct producer *producer, struct pack_entries options);

#endif
