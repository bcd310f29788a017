/* Takes a request in, and refuses as early as it can one that will not do. */
#ifndef SHOAL_NET_HTTP_INTAKE_H
#define SHOAL_NET_HTTP_INTAKE_H

#include "net/http/exchange.h"

/* MHD_NO closes the connection. */
enum MHD_Result intake_head(struct exchange *exchange, const char *method, const char *path);

/* False if the piece was not wanted. */
bool intake_body(struct exchange *exchange, struct text piece);

#endif
