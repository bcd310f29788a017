#ifndef SHOAL_ERROR_H
#define SHOAL_ERROR_H

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_VERSION "0.1.0"
#define SHOAL_API __attribute__((visibility("default")))

/* An int result is 0 or one of these. */
enum shoal_code {
    /* Sent by the server. The call changed nothing; only the last two are worth a retry. */
    SHOAL_EINVALID = -1,
    SHOAL_EUNKNOWN_METHOD = -2,
    SHOAL_ENO_SESSION = -3,
    SHOAL_ECONFLICT = -4,
    SHOAL_EEMPTY = -5,
    SHOAL_ETOO_LARGE = -6,
    SHOAL_EUNAUTHORIZED = -7,
    SHOAL_EFORBIDDEN = -8,
    SHOAL_ECANCELLED = -9,
    SHOAL_EBUSY = -10,
    SHOAL_ESTORAGE = -11,
    /* Raised by the client library. */
    SHOAL_ECONNECTION = -12,
    SHOAL_ETIMEOUT = -13,
    SHOAL_EPROTOCOL = -14,
    SHOAL_ENOMEM = -15,
};

/* The code as the protocol spells it, such as "no_session". */
SHOAL_API const char *shoal_code_name(int code);

#ifdef __cplusplus
}
#endif

#endif
