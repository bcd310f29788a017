#include "client/lib/secure.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

#include "proto/tls.h"

#define RECORD_BYTES 16384

int secure_init(struct secure *secure, int socket, const char *address, const char *ca_file,
                struct error *error)
{
    if (address_split(address, &secure->server, error) < 0)
        return error->code;
    if (gnutls_certificate_allocate_credentials(&secure->credentials) < 0 ||
        gnutls_init(&secure->session, GNUTLS_CLIENT | GNUTLS_NONBLOCK | GNUTLS_NO_SIGNAL) < 0 ||
        gnutls_priority_set_direct(secure->session, TLS_PRIORITIES, NULL) < 0 ||
        gnutls_credentials_set(secure->session, GNUTLS_CRD_CERTIFICATE, secure->credentials) < 0)
        return error_set(error, SHOAL_ENOMEM, "out of memory for TLS");
    if (!ca_file)
        gnutls_certificate_set_x509_system_trust(secure->credentials);
    else if (gnutls_certificate_set_x509_trust_file(secure->credentials, ca_file,
                                                    GNUTLS_X509_FMT_PEM) <= 0)
        return error_set(error, SHOAL_EINVALID, "cannot read a PEM certificate from %s", ca_file);

    const char *host = secure->server.host;
    gnutls_session_set_verify_cert(secure->session, host, 0);
    if (!strchr(host, ':') && host[strspn(host, "0123456789.")]) /* not for an IP address */
        gnutls_server_name_set(secure->session, GNUTLS_NAME_DNS, host, strlen(host));
    gnutls_transport_set_int(secure->session, socket);
    gnutls_handshake_set_timeout(secure->session, 0); /* the caller has a deadline */
    return 0;
}

void secure_fini(struct secure *secure)
{
    if (secure->session)
        gnutls_deinit(secure->session);
    if (secure->credentials)
        gnutls_certificate_free_credentials(secure->credentials);
}

static int distrust(const struct secure *secure, struct error *error)
{
    gnutls_datum_t why = {0};
    gnutls_certificate_verification_status_print(
        gnutls_session_get_verify_cert_status(secure->session), GNUTLS_CRT_X509, &why, 0);
    error_format(error, SHOAL_EUNAUTHORIZED, "cannot be sure that the server is %s. %s",
                 secure->server.host, why.data ? (char *)why.data : "");
    gnutls_free(why.data);
    return error->code;
}

int secure_shake_hands(struct secure *secure, struct error *error)
{
    int status = gnutls_handshake(secure->session);
    if (status == 0)
        return 0;
    if (!gnutls_error_is_fatal(status))
        return gnutls_record_get_direction(secure->session) ? POLLOUT : POLLIN;
    if (status == GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR)
        return distrust(secure, error);
    return error_set(error, SHOAL_ECONNECTION, "the server does not answer in TLS: %s",
                     gnutls_strerror(status));
}

/* A failure after some progress shows again at the next call. */
static ssize_t as_system_call(size_t done, ssize_t last)
{
    if (done > 0 || last == 0 || last == GNUTLS_E_PREMATURE_TERMINATION)
        return (ssize_t)done;
    errno = gnutls_error_is_fatal((int)last) ? ECONNRESET : EAGAIN;
    return -1;
}

ssize_t secure_send(struct secure *secure, const char *bytes, size_t size)
{
    size_t done = 0;
    ssize_t last = 0;
    while (done < size &&
           (last = gnutls_record_send(secure->session, bytes + done, size - done)) > 0)
        done += (size_t)last;
    return as_system_call(done, last);
}

/* Only whole records are taken, so nothing is left inside GnuTLS, where poll would miss it. */
ssize_t secure_recv(struct secure *secure, char *out, size_t size)
{
    size_t done = 0;
    ssize_t last = 0;
    while (size - done >= RECORD_BYTES &&
           (last = gnutls_record_recv(secure->session, out + done, size - done)) > 0)
        done += (size_t)last;
    return as_system_call(done, last);
}
