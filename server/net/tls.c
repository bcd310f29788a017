#include "net/tls.h"

#include <errno.h>
#include <gnutls/x509.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/failure.h"
#include "proto/limits.h"
#include "proto/tls.h"

struct credentials {
    size_t references;
    gnutls_certificate_credentials_t certificates;
    gnutls_priority_t priorities;
    bool asks_clients;
};

static int check_readable(const char *path, struct error *error)
{
    if (!path || access(path, R_OK) == 0)
        return 0;
    return error_set(error, SHOAL_ESTORAGE, "cannot read %s: %s", path, strerror(errno));
}

static int load(struct credentials *credentials, const char *certificate, const char *key,
                const char *authority, struct error *error)
{
    if (gnutls_certificate_allocate_credentials(&credentials->certificates) < 0 ||
        gnutls_priority_init(&credentials->priorities, TLS_PRIORITIES, NULL) < 0)
        return error_no_memory(error);
    int status = gnutls_certificate_set_x509_key_file(credentials->certificates, certificate, key,
                                                      GNUTLS_X509_FMT_PEM);
    if (status < 0)
        return error_set(error, SHOAL_ESTORAGE, "cannot use the certificate %s with the key %s: %s",
                         certificate, key, gnutls_strerror(status));
    credentials->asks_clients = authority;
    if (authority && gnutls_certificate_set_x509_trust_file(credentials->certificates, authority,
                                                            GNUTLS_X509_FMT_PEM) <= 0)
        return error_set(error, SHOAL_ESTORAGE, "%s holds no certificate in PEM", authority);
    return 0;
}

int credentials_load(const char *certificate, const char *key, const char *authority,
                     struct credentials **out, struct error *error)
{
    if (check_readable(certificate, error) < 0 || check_readable(key, error) < 0 ||
        check_readable(authority, error) < 0)
        return error->code;
    struct credentials *credentials = calloc(1, sizeof *credentials);
    if (!credentials)
        return error_no_memory(error);
    credentials->references = 1;
    int status = load(credentials, certificate, key, authority, error);
    if (status < 0)
        credentials_release(credentials);
    else
        *out = credentials;
    return status;
}

struct credentials *credentials_retain(struct credentials *credentials)
{
    if (credentials)
        credentials->references++;
    return credentials;
}

void credentials_release(struct credentials *credentials)
{
    if (!credentials || --credentials->references > 0)
        return;
    if (credentials->certificates)
        gnutls_certificate_free_credentials(credentials->certificates);
    if (credentials->priorities)
        gnutls_priority_deinit(credentials->priorities);
    free(credentials);
}

/* A client may send no certificate, and then needs a token; but one that it sends must be good. */
static int verify_client(gnutls_session_t session)
{
    unsigned n = 0;
    unsigned problems = 0;
    gnutls_typed_vdata_st purpose = {GNUTLS_DT_KEY_PURPOSE_OID,
                                     (unsigned char *)GNUTLS_KP_TLS_WWW_CLIENT, 0};
    if (!gnutls_certificate_get_peers(session, &n) || n == 0)
        return 0;
    if (gnutls_certificate_verify_peers(session, &purpose, 1, &problems) < 0 || problems)
        return GNUTLS_E_CERTIFICATE_VERIFICATION_ERROR;
    return 0;
}

bool credentials_apply(const struct credentials *credentials, gnutls_session_t session)
{
    gnutls_session_set_verify_function(session, verify_client);
    gnutls_certificate_server_set_request(session, credentials->asks_clients ? GNUTLS_CERT_REQUEST
                                                                             : GNUTLS_CERT_IGNORE);
    return gnutls_priority_set(session, credentials->priorities) == 0 &&
           gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials->certificates) == 0;
}

struct identity tls_client_identity(gnutls_session_t session)
{
    struct identity identity = {0};
    unsigned n = 0;
    const gnutls_datum_t *chain = gnutls_certificate_get_peers(session, &n);
    gnutls_x509_crt_t certificate;
    if (!chain || n == 0 || gnutls_x509_crt_init(&certificate) < 0)
        return identity;
    char name[LIMIT_TOKEN_BYTES];
    size_t size = sizeof name;
    if (gnutls_x509_crt_import(certificate, chain, GNUTLS_X509_FMT_DER) == 0 &&
        gnutls_x509_crt_get_dn_by_oid(certificate, GNUTLS_OID_X520_COMMON_NAME, 0, 0, name,
                                      &size) == 0)
        identity = identity_of_certificate((struct text){name, size});
    gnutls_x509_crt_deinit(certificate);
    return identity;
}

static ssize_t pull(gnutls_transport_ptr_t context, void *out, size_t size)
{
    struct tls *tls = context;
    if (tls->input.size == 0 || tls->barren_bytes > TLS_MAX_BARREN_BYTES) {
        gnutls_transport_set_errno(tls->session, tls->input.size == 0 ? EAGAIN : EMSGSIZE);
        return -1;
    }
    size = size < tls->input.size ? size : tls->input.size;
    tls->barren_bytes += size;
    memcpy(out, tls->input.data, size);
    tls->input = (struct text){tls->input.data + size, tls->input.size - size};
    return (ssize_t)size;
}

static ssize_t push(gnutls_transport_ptr_t context, const void *bytes, size_t size)
{
    pack_raw(&((struct tls *)context)->output, bytes, size);
    return (ssize_t)size;
}

struct tls *tls_new(struct credentials *credentials)
{
    struct tls *tls = calloc(1, sizeof *tls);
    if (!tls)
        return NULL;
    tls->credentials = credentials_retain(credentials);
    if (gnutls_init(&tls->session, GNUTLS_SERVER | GNUTLS_NONBLOCK) < 0)
        tls->session = NULL;
    if (!tls->session || !credentials_apply(credentials, tls->session)) {
        tls_free(tls);
        return NULL;
    }
    gnutls_transport_set_ptr(tls->session, tls);
    gnutls_transport_set_pull_function(tls->session, pull);
    gnutls_transport_set_push_function(tls->session, push);
    gnutls_handshake_set_timeout(tls->session, 0); /* the connection has its own deadline */
    return tls;
}

void tls_free(struct tls *tls)
{
    if (!tls)
        return;
    if (tls->session)
        gnutls_deinit(tls->session);
    credentials_release(tls->credentials);
    pack_fini(&tls->output);
    free(tls);
}

/* Returns the bytes read, or a GnuTLS error; GNUTLS_E_AGAIN after a step that yields none. */
static ssize_t step(struct tls *tls, char *out, size_t size)
{
    if (tls->established)
        return gnutls_record_recv(tls->session, out, size);
    int status = gnutls_handshake(tls->session);
    tls->established = status == 0;
    return status == 0 ? GNUTLS_E_AGAIN : status;
}

int tls_read(struct tls *tls, char *out, size_t *size, struct error *error)
{
    ssize_t result;
    do
        result = step(tls, out, *size);
    while (result == GNUTLS_E_AGAIN && tls->input.size > 0);
    *size = result > 0 ? (size_t)result : 0;
    if (result > 0)
        tls->barren_bytes = 0;
    if (result > 0 || result == GNUTLS_E_AGAIN)
        return 0;
    if (result == 0)
        return TLS_CLOSED;
    gnutls_alert_send_appropriate(tls->session, (int)result);
    return error_set(error, SHOAL_ECONNECTION, "TLS failed: %s",
                     tls->barren_bytes > TLS_MAX_BARREN_BYTES ? "the handshake is too large"
                                                              : gnutls_strerror((int)result));
}

bool tls_write(struct tls *tls, struct text bytes)
{
    while (tls->established && bytes.size > 0) {
        ssize_t sent = gnutls_record_send(tls->session, bytes.data, bytes.size);
        if (sent < 0)
            return false;
        bytes = (struct text){bytes.data + sent, bytes.size - (size_t)sent};
    }
    return !tls->output.failed;
}
