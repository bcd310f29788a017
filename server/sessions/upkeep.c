#include "sessions/upkeep.h"

#include <stdio.h>

#include "base/failure.h"
#include "base/log.h"
#include "base/queue.h"
#include "sessions/contents.h"

struct census {
    size_t n, n_damaged;
};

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

static int load_each(struct store *store, struct text names, struct census *census,
                     struct error *error)
{
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1, census->n++) {
        struct contents contents;
        struct loading loading;
        int status = contents_load(store, names.data + at, &contents, &loading, error);
        contents_fini(&contents);
        if (status < 0)
            return status;
        census->n_damaged += loading.damaged;
    }
    return 0;
}

static int inspect(struct store *store, struct census *census, struct error *error)
{
    struct inspection inspection = {.listing.visit = note_name};
    const struct pack *names = &inspection.names;
    int status = store_check(store, error);
    if (status == 0)
        status = store_list(store, &inspection.listing, error);
    if (status == 0)
        status = names->failed
                     ? error_no_memory(error)
                     : load_each(store, (struct text){names->data, names->size}, census, error);
    pack_fini(&inspection.names);
    return status;
}

int upkeep_check(const char *database, struct error *error)
{
    struct store *store;
    struct census census = {0};
    int status = store_open_reader(database, &store, error);
    if (status == 0)
        status = inspect(store, &census, error);
    store_close(store);
    if (status == 0 && census.n_damaged > 0)
        return error_set(error, SHOAL_ESTORAGE, "%zu of %zu sessions are damaged", census.n_damaged,
                         census.n);
    if (status == 0)
        printf("The database is sound, with %zu session%s.\n", census.n, census.n == 1 ? "" : "s");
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
    struct census census = {0};
    int status = store_open_reader(backup, &store, error);
    if (status == 0)
        status = inspect(store, &census, error);
    if (status == 0)
        status = store_restore(store, database, error);
    store_close(store);
    if (status == 0)
        printf("Restored %s from %s. What it held before, if anything, is in %s%s.\n", database,
               backup, database, STORE_REPLACED_SUFFIX);
    if (status == 0 && census.n_damaged > 0)
        log_line("warning: %zu of the backup's %zu sessions are damaged", census.n_damaged,
                 census.n);
    return status;
}
