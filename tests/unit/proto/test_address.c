#include "proto/address.h"

#include "support.h"

static void assert_resolves(const char *address, const char *host, const char *port)
{
    struct addrinfo *found;
    char found_host[NI_MAXHOST];
    char found_port[NI_MAXSERV];
    assert_int_equal(address_resolve(address, &found, &(struct error){0}), 0);
    assert_int_equal(getnameinfo(found->ai_addr, found->ai_addrlen, found_host, sizeof found_host,
                                 found_port, sizeof found_port, NI_NUMERICHOST | NI_NUMERICSERV),
                     0);
    freeaddrinfo(found);
    assert_string_equal(found_host, host);
    assert_string_equal(found_port, port);
}

static void both_families_resolve(void **state)
{
    (void)state;
    assert_resolves("127.0.0.1:0", "127.0.0.1", "0");
    assert_resolves("[::1]:65535", "::1", "65535");
}

static void anything_but_host_and_port_is_invalid(void **state)
{
    (void)state;
    const char *addresses[] = {
        "", "127.0.0.1", "127.0.0.1:", ":80", "127.0.0.1:65536", "127.0.0.1:80x", "::1:80", "[::1]",
    };
    struct addrinfo *found;
    for (size_t i = 0; i < COUNT(addresses); i++)
        assert_int_equal(address_resolve(addresses[i], &found, &(struct error){0}), SHOAL_EINVALID);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_families_resolve),
        cmocka_unit_test(anything_but_host_and_port_is_invalid),
    };
    return cmocka_run_group_tests_name("address", tests, NULL, NULL);
}
