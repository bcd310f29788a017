#include "client/cli/server.h"

#include <math.h>

#include "client/cli/commands.h"
#include "client/cli/interrupt.h"
#include "client/cli/output/json.h"
#include "client/cli/output/progress.h"
#include "proto/address.h"

static const char *choose_address(const struct arguments *arguments)
{
    const char *given = arguments->values[OPTION_SERVER].text;
    const char *address = given ? given : getenv("SHOAL_SERVER");
    if (!address || (!given && !*address))
        return ADDRESS_DEFAULT;
    struct addrinfo *peers;
    struct error error;
    int code = address_resolve(address_without_scheme(address), &peers, &error);
    if (code == SHOAL_EINVALID)
        fail_usage("%s: %s", given ? "--server" : "SHOAL_SERVER", error.text);
    if (code)
        fail("%s", error.text);
    freeaddrinfo(peers);
    return address;
}

static void show_progress(void *context, double fraction)
{
    (void)context;
    progress_show("solving", fraction);
}

struct shoal_client *server_connect(const struct arguments *arguments, struct shoal_settings wishes)
{
    if (arguments_have(arguments, WITH(TIMEOUT))) {
        double timeout_ms = ceil(1000 * arguments->values[OPTION_TIMEOUT].real);
        if (timeout_ms == 0)
            fail_usage("--timeout must be over 0");
        wishes.timeout_ms = (uint32_t)fmin(timeout_ms, UINT32_MAX);
    }
    if (!wishes.address) {
        wishes.address = choose_address(arguments);
        wishes.token = getenv("SHOAL_TOKEN");
        wishes.ca_file = getenv("SHOAL_TLS_CA");
    }
    wishes.on_progress = show_progress;
    struct shoal_client *client;
    if (shoal_client_new(&wishes, &client) != 0)
        fail_out_of_memory();
    progress_start();
    return client;
}

void server_disconnect(struct shoal_client *client)
{
    progress_clear();
    interrupt_catch(NULL);
    shoal_client_free(client);
}

_Noreturn static void fail_on_session(struct shoal_client *client, const char *session)
{
    struct suggestion suggestion = {.typed = session};
    struct shoal_listing listing;
    if (shoal_list(client, NULL, &listing) == 0)
        for (size_t i = 0; i < listing.n_sessions && listing.sessions[i].name; i++)
            suggestion_offer(&suggestion, listing.sessions[i].name);
    if (suggestion.best)
        fail("no_session: there is no session \"%s\"; did you mean \"%s\"?", session,
             suggestion.best);
    fail("no_session: there is no session \"%s\"; see `shoal list`", session);
}

void server_fail(struct shoal_client *client, int code, const char *session)
{
    const char *text = shoal_client_error(client);
    if (code == SHOAL_ENO_SESSION && session)
        fail_on_session(client, session);
    if (code == SHOAL_EUNAUTHORIZED)
        fail("unauthorized: %s (SHOAL_TOKEN gives the token, and SHOAL_TLS_CA the authority to "
             "trust)",
             text);
    if (code == SHOAL_ECONNECTION)
        fail("%s; is shoald running there? --server or SHOAL_SERVER says where it is", text);
    fail("%s: %s", shoal_code_name(code), text);
}

struct shoal_value server_call(struct shoal_client *client, const char *method,
                               const char *const *operands, size_t n_operands,
                               const struct server_options *options)
{
    struct shoal_value params[COMMAND_MAX_OPERANDS + 1];
    size_t n = 0;
    for (; n < n_operands; n++)
        params[n] = text_value(operands[n]);
    if (options->n)
        params[n++] = map_value(options->entries, options->n);
    struct shoal_value reply;
    int code = shoal_call(client, method, params, n, &reply);
    if (code)
        server_fail(client, code, n_operands ? operands[0] : NULL);
    return reply;
}

void server_show(const struct arguments *arguments, const struct shoal_value *reply, view *show)
{
    progress_clear();
    if (!arguments_have(arguments, WITH(JSON))) {
        show(reply);
        return;
    }
    print_json(reply);
    putchar('\n');
}
