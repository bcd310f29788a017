#include "client/lib/producer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>

struct producer *producer_for(struct producer **table, const char *session)
{
    struct producer *producer;
    size_t size = strlen(session);
    HASH_FIND(hh, *table, session, size, producer);
    if (producer)
        return producer;

    producer = calloc(1, sizeof *producer + size + 1);
    if (!producer)
        return NULL;
    memcpy(producer->session, session, size + 1);
    if (getentropy(producer->name, sizeof producer->name) == 0)
        HASH_ADD_KEYPTR(hh, *table, producer->session, size, producer);
    if (producer->hh.tbl)
        return producer;
    free(producer);
    return NULL;
}

void producers_free(struct producer **table)
{
    struct producer *producer = *table;
    HASH_CLEAR(hh, *table);
    while (producer) {
        struct producer *next = producer->hh.next;
        free(producer);
        producer = next;
    }
}

void producer_renew(struct producer *producer)
{
    producer->name[1]++;
    producer->last_seq = 0;
    producer->has_gap = false;
}

uint64_t producer_stamp(struct producer *producer, struct pack_entries options)
{
    char name[33];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64, producer->name[0], producer->name[1]);
    pack_string(pack_key(&options, "producer"), name);
    pack_uint(pack_key(&options, "seq"), ++producer->last_seq);
    return producer->last_seq;
}
