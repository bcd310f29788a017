#include "sessions/upkeep.h"

#include <stdio.h>

#include "base/failure.h"
#include "base/queue.h"
#include "sessions/contents.h"

struct inspection {
    struct store_listing listing;
    struct pack names; /* each with its NUL */
};

static bool note_name(struct store_listing *listing, const struct store_entry *entry)
{
    struct pack *names = &container_of(listing, struct inspection, listing)->names;
    pack_raw(names, entry->name.data, entry->name.size);
    pack_raw(names, "", 1);
    return true;
}

static int load_each(struct store *store, struct text names, struct error *error)
{
    size_t n = 0;
    size_t n_damaged = 0;
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1, n++) {
        struct contents contents;
        struct loading loading;
        int status = contents_load(store, names.data + at, &contents, &loading, error);
        contents_fini(&contents);
        if (status < 0)
            return status;
        n_damaged += loading.damaged;
    }
    if (n_damaged > 0)
        return error_set(error, SHOAL_ESTORAGE, "%zu of %zu sessions are damaged", n_damaged, n);
    printf("The database is sound, with %zu session%s.\n", n, n == 1 ? "" : "s");
    return 0;
}

static int inspect(struct store *store, struct error *error)
{
    struct inspection inspection = {.listing.visit = note_name};
    const struct pack *names = &inspection.names;
    int status = store_check(store, error);
    if (status == 0)
        status = store_list(store, &inspection.listing, error);
    if (status == 0)
        status = names->failed ? error_no_memory(error)
                               : load_each(store, (struct text){names->data, names->size}, error);
    pack_fini(&inspection.names);
    return status;
}

int upkeep_check(const char *database, struct error *error)
{
    struct store *store;
    int status = store_open_reader(database, &store, error);
    if (status == 0)
        status = inspect(store, error);
    store_close(store);
    return status;
}

int upkeep_back_up(const char *database, const char *copy, struct error *error)
{
    struct store *store;
    int status = store_open_reader(database, &store, error);
    if (status == 0)
        status = store_back_up(store, copy, error);
    store_close(store);
    if (status == 0)
        printf("Backed up %s to %s.\n", database, copy);
    return status;
}

int upkeep_restore(const char *database, const char *backup, struct error *error)
{
    struct store *store;
    int status = store_open_reader(backup, &store, error);
    if (status == 0)
        status = store_check(store, error);
    if (status == 0)
        status = store_restore(store, database, error);
    store_close(store);
    if (status == 0)
        printf("Restored %s from %s. What it held before, if anything, is in %s%s.\n", database,
               backup, database, STORE_REPLACED_SUFFIX);
    return status;
}
