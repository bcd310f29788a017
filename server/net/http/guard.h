/* Keeps the pages of other sites from using a visitor's browser to reach the daemon. */
#ifndef SHOAL_NET_HTTP_GUARD_H
#define SHOAL_NET_HTTP_GUARD_H

#include "config/config.h"
#include "net/http/head.h"

/* `may_be_linked` lets another site's link lead here. Errors: SHOAL_EFORBIDDEN. */
int guard_check(const struct config *config, const struct head *head, bool may_be_linked,
                struct error *error);

/* The request's origin if it is a configured one, else NULL. */
const char *guard_trusted_origin(const struct config *config, const struct head *head);

#endif
