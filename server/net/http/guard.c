/* A page has three ways in, and a browser gives each away by a header that no page can forge:
 *
 * - It points its own DNS name at this address. Then Host is that name.
 * - It posts, or asks to read. Then Origin is the page's, whatever the Content-Type, which is why a
 *   form's type may be taken for JSON.
 * - It embeds a URL, which it cannot read. Sec-Fetch-Site tells, and a GET changes no session. */
#include "net/http/guard.h"

#include <strings.h>

static struct text without_port(const char *address)
{
    return (struct text){address, strcspn(address, ":")};
}

/* No DNS name is made of digits and dots alone, or starts with a bracket. */
static bool is_own_host(const struct config *config, const char *host)
{
    struct text name = without_port(host);
    return strspn(host, "0123456789.") == name.size || *host == '[' ||
           list_has("localhost", name) || text_equal(name, without_port(config->http)) ||
           list_has(config->http_hosts, name);
}

/* https is for a proxy in front. */
static bool is_own_origin(const struct head *head)
{
    const char *authority = strstr(head->origin, "://");
    return head->host && authority && strcasecmp(authority + 3, head->host) == 0 &&
           list_has("http, https", without_port(head->origin));
}

const char *guard_trusted_origin(const struct config *config, const struct head *head)
{
    return head->origin && list_has(config->http_origins, text_of(head->origin)) ? head->origin
                                                                                 : NULL;
}

int guard_check(const struct config *config, const struct head *head, bool may_be_linked,
                struct error *error)
{
    /* Under TLS, a browser has checked the name against the certificate. */
    if (head->host && !config->tls_cert && !is_own_host(config, head->host))
        return error_set(error, SHOAL_EFORBIDDEN,
                         "\"%.*s\" is not a name of this server; use its IP address, or add the "
                         "name to http-hosts in its config",
                         TEXT_ARGS(without_port(head->host)));
    if (guard_trusted_origin(config, head))
        return 0;
    if (head->origin && !is_own_origin(head))
        return error_set(error, SHOAL_EFORBIDDEN,
                         "pages from \"%.*s\" may not call this server; add the origin to "
                         "http-origins in its config",
                         TEXT_ARGS(text_of(head->origin)));
    bool is_link = may_be_linked && list_has(head->fetch_mode, text_of("navigate"));
    if (head->fetch_site && !list_has("same-origin, none", text_of(head->fetch_site)) && !is_link)
        return error_set(error, SHOAL_EFORBIDDEN,
                         "another site's page may not load this; open the address yourself");
    return 0;
}
