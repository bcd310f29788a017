/* Commands that make, change, show and remove sessions. */
#include "commands/command.h"
#include "sessions/worker.h"

#define DEFAULT_PAGE_SESSIONS 1000
#define MAX_PAGE_BYTES (8U << 20)

int command_describe(struct call *call)
{
    struct pack_entries map = pack_entries(call->result);
    session_describe(call->session, &map);
    return 0;
}

/* Takes the reference to `settings`. */
static int configure(struct call *call, struct settings *settings)
{
    int status = session_configure(call->session, settings, call->error);
    settings_release(settings);
    return status < 0 ? status : command_describe(call);
}

/* Only the options that are given count, since the first points fill in others. */
static int create_again(struct call *call, const struct settings *wanted)
{
    enum option_id option = settings_difference(call->view.settings, wanted, call->options.given);
    if (option == OPTION_COUNT)
        return command_describe(call);
    return error_set(call->error, SHOAL_ECONFLICT,
                     "session \"%s\" exists, with another value of %s; see describe, and configure "
                     "or drop it",
                     call->session->name, option_name(option));
}

int command_create(struct call *call)
{
    struct settings *settings;
    int status = session_new_settings(call->session, &call->options, &settings, call->error);
    if (status < 0)
        return status;
    if (!call->session->contents.state)
        return configure(call, settings);
    status = create_again(call, settings);
    settings_release(settings);
    return status;
}

int command_configure(struct call *call)
{
    const struct settings *current = call->view.settings;
    if (option_uint(&call->options, OPTION_CAPACITY, UINT64_MAX) < current->summary.capacity)
        return error_set(call->error, SHOAL_EINVALID, "the capacity can only grow; it is %u",
                         current->summary.capacity);
    struct settings *settings;
    int status = settings_derive(&current->options, &call->options, &settings, call->error);
    return status < 0 ? status : configure(call, settings);
}

int command_drop(struct call *call)
{
    bool existed = call->session->contents.state || call->session->damaged;
    if (existed)
        session_drop(call->session);
    pack_bool(call->result, existed);
    return 0;
}

struct page {
    struct store_listing listing;
    const struct access *access;
    uint64_t limit, n;
    struct pack descriptions;
    struct pack last_name;
    bool more;
};

static bool add_to_page(struct store_listing *listing, const struct store_entry *entry)
{
    struct page *page = container_of(listing, struct page, listing);
    if (access_role_on(page->access, entry->name) == ROLE_NONE)
        return true;
    page->more = page->n == page->limit || page->descriptions.size > MAX_PAGE_BYTES;
    if (page->more)
        return false;
    page->n++;
    pack_raw(&page->descriptions, entry->description.data, entry->description.size);
    page->last_name.size = 0;
    pack_text(&page->last_name, entry->name);
    return true;
}

int command_list(struct call *call)
{
    struct page page = {
        .listing.prefix = option_text(&call->options, OPTION_PREFIX),
        .listing.after = option_text(&call->options, OPTION_AFTER),
        .listing.order = option_choice(&call->options, OPTION_SORT, LISTING_BY_NAME),
        .listing.reverse = option_flag(&call->options, OPTION_REVERSE),
        .listing.visit = add_to_page,
        .access = call->access,
        .limit = option_uint(&call->options, OPTION_LIMIT, DEFAULT_PAGE_SESSIONS),
    };
    if (page.listing.reverse && page.listing.order == LISTING_BY_NAME)
        return error_set(call->error, SHOAL_EINVALID, "reverse needs a sort other than by name");
    /* In a ranking, where the list goes on after a name tells of that session. */
    struct text after = page.listing.after;
    if (after.size > 0 && page.listing.order != LISTING_BY_NAME &&
        access_require(call->access, access_role_on(call->access, after), ROLE_READ, after,
                       call->error) < 0)
        return call->error->code;
    bool sees_all = access_role_under(call->access, page.listing.prefix) != ROLE_NONE;
    page.listing.limit = sees_all && page.limit < INT64_MAX ? page.limit + 1 : INT64_MAX;
    int status = store_list(call->request->worker->reader, &page.listing, call->error);

    struct pack_entries map = pack_entries(call->result);
    pack_list(pack_key(&map, "sessions"), page.n);
    pack_move(call->result, &page.descriptions);
    if (page.more)
        pack_move(pack_key(&map, "next"), &page.last_name);
    else
        pack_nil(pack_key(&map, "next"));
    call->result->failed |= page.descriptions.failed || page.last_name.failed;
    pack_fini(&page.descriptions);
    pack_fini(&page.last_name);
    return status;
}
